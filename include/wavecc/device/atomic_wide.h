// provides: __wavecc_swap_wide
// atomicCAS and atomicExch on 16 bytes. AMD's GPUs have no such instruction, so each holds a lock that its address
// chooses among the GPU's. The lanes of a wave may contend for one, as they may for a program's own locks. Nothing
// waits while it holds a lock, and the bytes move in one access, so that a reader that takes none sees them whole.
__device__ inline unsigned* __wavecc_lock_for(const void* address) {
  constexpr unsigned kFirstVersionWithLocks = 3;
  if (__wavecc_services == nullptr || __wavecc_services->version < kFirstVersionWithLocks) __trap();
  // Every block's shared memory has the same addresses.
  const unsigned index = (unsigned)((unsigned long)address / sizeof(uint4)) + (__isShared(address) ? blockIdx.x : 0);
  return __wavecc_services->wide_locks + index % __wavecc_wide_locks;
}

// With nothing expected, it always swaps.
template <int kScope, class T>
__device__ T __wavecc_swap_wide(T* address, const T* expected, const T& value) {
  constexpr int kSystemScope = 2;
  static_assert(kScope != kSystemScope,
                "an atomic of 16 bytes takes a lock on AMD's GPUs, which the host and other GPUs would not see; "
                "use the form without _system if only this GPU works on the address");
  unsigned* lock = __wavecc_lock_for(address);
  while (atomicExch(lock, 1u) != 0) __nanosleep(32);
  __threadfence();
  const ulonglong2 old = __ldcv((const ulonglong2*)address);
  const ulonglong2 wanted = expected != nullptr ? __builtin_bit_cast(ulonglong2, *expected) : old;
  if (old.x == wanted.x && old.y == wanted.y) __stwt((ulonglong2*)address, __builtin_bit_cast(ulonglong2, value));
  __threadfence();
  atomicExch(lock, 0u);
  return __builtin_bit_cast(T, old);
}
