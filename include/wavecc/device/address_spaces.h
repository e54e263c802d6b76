// provides: __cvta_generic_to_global __cvta_generic_to_shared __cvta_global_to_generic __isGlobal __isLocal __isShared
// Asking where a pointer leads. Constant memory is ordinary global memory on AMD's GPUs.
__device__ bool __wavecc_is_shared(const void* address) __WAVECC_OP("is_in_space", 3);
__device__ bool __wavecc_is_private(const void* address) __WAVECC_OP("is_in_space", 4);
__device__ unsigned __wavecc_segment_offset(const void* address) __WAVECC_OP("segment_offset");

__device__ inline unsigned __isShared(const void* address) { return __wavecc_is_shared(address); }
__device__ inline unsigned __isLocal(const void* address) { return __wavecc_is_private(address); }
__device__ inline unsigned __isGlobal(const void* address) { return !__isShared(address) && !__isLocal(address); }

__device__ inline unsigned long __cvta_generic_to_global(const void* address) { return (unsigned long)address; }
__device__ inline void* __cvta_global_to_generic(unsigned long address) { return (void*)address; }
__device__ inline unsigned long __cvta_generic_to_shared(const void* address) {
  return __wavecc_segment_offset(address);
}
