// provides: __amdgpu_buffer_rsrc_t __builtin_amdgcn_atomic_dec32 __builtin_amdgcn_atomic_inc32
// provides: __builtin_amdgcn_ds_atomic_fadd_f32 __builtin_amdgcn_endpgm __builtin_amdgcn_fence
// provides: __builtin_amdgcn_flat_atomic_fadd_f32 __builtin_amdgcn_flat_atomic_fadd_f64
// provides: __builtin_amdgcn_global_atomic_fadd_f32 __builtin_amdgcn_global_atomic_fadd_f64
// provides: __builtin_amdgcn_grid_size_x __builtin_amdgcn_grid_size_y __builtin_amdgcn_grid_size_z
// provides: __builtin_amdgcn_iglp_opt __builtin_amdgcn_is_private __builtin_amdgcn_is_shared
// provides: __builtin_amdgcn_make_buffer_rsrc __builtin_amdgcn_raw_buffer_load_b128
// provides: __builtin_amdgcn_raw_buffer_load_b16 __builtin_amdgcn_raw_buffer_load_b32
// provides: __builtin_amdgcn_raw_buffer_load_b64 __builtin_amdgcn_raw_buffer_load_b8
// provides: __builtin_amdgcn_raw_buffer_store_b128 __builtin_amdgcn_raw_buffer_store_b16
// provides: __builtin_amdgcn_raw_buffer_store_b32 __builtin_amdgcn_raw_buffer_store_b64
// provides: __builtin_amdgcn_raw_buffer_store_b8 __builtin_amdgcn_s_barrier __builtin_amdgcn_s_getreg
// provides: __builtin_amdgcn_s_memrealtime __builtin_amdgcn_s_memtime __builtin_amdgcn_s_nop __builtin_amdgcn_s_setprio
// provides: __builtin_amdgcn_s_sleep __builtin_amdgcn_s_waitcnt __builtin_amdgcn_sched_barrier
// provides: __builtin_amdgcn_sched_group_barrier __builtin_amdgcn_wave_barrier __builtin_amdgcn_workgroup_id_x
// provides: __builtin_amdgcn_workgroup_id_y __builtin_amdgcn_workgroup_id_z __builtin_amdgcn_workgroup_size_x
// provides: __builtin_amdgcn_workgroup_size_y __builtin_amdgcn_workgroup_size_z __builtin_amdgcn_workitem_id_x
// provides: __builtin_amdgcn_workitem_id_y __builtin_amdgcn_workitem_id_z __builtin_readcyclecounter
// provides: __builtin_readsteadycounter
// AMD's builtins for a thread's place, barriers, scheduling, clocks, atomics and buffers.
#include "../amdgcn_support.h"

// clang-format off
#define __WAVECC_DIMENSION(axis)                                                                  \
  __WAVECC_BUILTIN unsigned __builtin_amdgcn_workitem_id_##axis() { return threadIdx.axis; }      \
  __WAVECC_BUILTIN unsigned __builtin_amdgcn_workgroup_id_##axis() { return blockIdx.axis; }      \
  __WAVECC_BUILTIN unsigned short __builtin_amdgcn_workgroup_size_##axis() { return blockDim.axis; } \
  __WAVECC_BUILTIN unsigned __builtin_amdgcn_grid_size_##axis() { return gridDim.axis * blockDim.axis; }
__WAVECC_DIMENSION(x)
__WAVECC_DIMENSION(y)
__WAVECC_DIMENSION(z)

__WAVECC_BUILTIN bool __builtin_amdgcn_is_shared(const void* address) { return __isShared(address); }
__WAVECC_BUILTIN bool __builtin_amdgcn_is_private(const void* address) { return __isLocal(address); }

// It has the fences of __syncthreads, which the instruction alone lacks.
__device__ void __builtin_amdgcn_s_barrier() __WAVECC_OP("barrier");
__WAVECC_BUILTIN void __builtin_amdgcn_wave_barrier() { asm volatile("; the lanes of the wave meet" ::: "memory"); }
__device__ void __builtin_amdgcn_endpgm() __WAVECC_OP("exit");

// The scopes are "" for the system, "agent", "workgroup", "wavefront" and "singlethread", and each with "one-as".
__WAVECC_BUILTIN void __builtin_amdgcn_fence(int, const char* scope, const char* = "", const char* = "") {
  if (scope[0] == 'a') return __threadfence();
  scope[0] == 'w' || scope[0] == 's' ? __threadfence_block() : __threadfence_system();
}

// Only the barrier that lets nothing cross is a promise. The rest is advice for another compiler's scheduler.
__device__ void __wavecc_keep_order() __WAVECC_OP("warp_barrier");
__WAVECC_BUILTIN void __builtin_amdgcn_sched_barrier(int may_cross) { if (may_cross == 0) __wavecc_keep_order(); }
__WAVECC_BUILTIN void __builtin_amdgcn_sched_group_barrier(int, int, int) {}
__WAVECC_BUILTIN void __builtin_amdgcn_iglp_opt(int) {}

#define __WAVECC_WITH_IMMEDIATE(name) \
  __WAVECC_BUILTIN void __builtin_amdgcn_##name(int number) { asm volatile(__WAVECC_AMDGCN(name) #name " %0" : : "n"(number & 0xffff)); }
__WAVECC_WITH_IMMEDIATE(s_waitcnt)
__WAVECC_WITH_IMMEDIATE(s_sleep)
__WAVECC_WITH_IMMEDIATE(s_setprio)
__WAVECC_WITH_IMMEDIATE(s_nop)

__WAVECC_BUILTIN unsigned __builtin_amdgcn_s_getreg(int field) {
  unsigned bits;
  asm volatile(__WAVECC_AMDGCN(s_getreg) "s_getreg_b32 %0, %1" : "=s"(bits) : "n"(field & 0xffff));
  return bits;
}
__device__ unsigned long __builtin_amdgcn_s_memtime() __WAVECC_OP("clock");
__device__ unsigned long __builtin_readcyclecounter() __WAVECC_OP("clock");
__device__ unsigned long __builtin_amdgcn_s_memrealtime() __WAVECC_OP("clock", 1);
__device__ unsigned long __builtin_readsteadycounter() __WAVECC_OP("clock", 1);

__WAVECC_BUILTIN float __builtin_amdgcn_global_atomic_fadd_f32(float* address, float value) { return atomicAdd(address, value); }
__WAVECC_BUILTIN double __builtin_amdgcn_global_atomic_fadd_f64(double* address, double value) { return atomicAdd(address, value); }
__WAVECC_BUILTIN float __builtin_amdgcn_flat_atomic_fadd_f32(float* address, float value) { return atomicAdd(address, value); }
__WAVECC_BUILTIN double __builtin_amdgcn_flat_atomic_fadd_f64(double* address, double value) { return atomicAdd(address, value); }
__WAVECC_BUILTIN float __builtin_amdgcn_ds_atomic_fadd_f32(float* address, float value) { return atomicAdd(address, value); }
#define __WAVECC_WRAPPING_ATOMIC(name, function)                                                                     \
  __WAVECC_BUILTIN unsigned __builtin_amdgcn_atomic_##name(volatile unsigned* address, unsigned limit, int order, const char* scope) { \
    if (order != __ATOMIC_RELAXED) __builtin_amdgcn_fence(order, scope);                                             \
    const unsigned old = function((unsigned*)address, limit);                                                        \
    if (order != __ATOMIC_RELAXED) __builtin_amdgcn_fence(order, scope);                                             \
    return old;                                                                                                      \
  }
__WAVECC_WRAPPING_ATOMIC(inc32, atomicInc_system)
__WAVECC_WRAPPING_ATOMIC(dec32, atomicDec_system)

struct alignas(16) __amdgpu_buffer_rsrc_t { unsigned __words[4]; };
__WAVECC_BUILTIN __amdgpu_buffer_rsrc_t __builtin_amdgcn_make_buffer_rsrc(const void* base, short stride, unsigned records, unsigned flags) {
  const unsigned long address = (unsigned long)base;
  return {{(unsigned)address, (unsigned short)(address >> 32) | (unsigned)stride << 16, records, flags}};
}

// Of the cache bits, only the second is a mere hint on every target.
#define __WAVECC_BUFFER_ACCESSES(bits, load, ...)                                                                       \
  __WAVECC_BUILTIN __VA_ARGS__ __builtin_amdgcn_raw_buffer_load_b##bits(__amdgpu_buffer_rsrc_t buffer, int offset, int shared_offset, int cache) { \
    if ((cache & ~2) != 0) __WAVECC_REFUSE("__builtin_amdgcn_raw_buffer_load_b" #bits, "these cache bits are not supported"); \
    __VA_ARGS__ value;                                                                                                  \
    asm volatile(__WAVECC_AMDGCN(raw_buffer_load_b##bits) "buffer_load_" #load " %0, %1, %2, %3 offen"                  \
                 : "=v"(value) : "v"(offset), "s"(buffer), "s"(shared_offset));                                         \
    return value;                                                                                                       \
  }                                                                                                                     \
  __WAVECC_BUILTIN void __builtin_amdgcn_raw_buffer_store_b##bits(__VA_ARGS__ value, __amdgpu_buffer_rsrc_t buffer, int offset, int shared_offset, int cache) { \
    if ((cache & ~2) != 0) __WAVECC_REFUSE("__builtin_amdgcn_raw_buffer_store_b" #bits, "these cache bits are not supported"); \
    asm volatile(__WAVECC_AMDGCN(raw_buffer_store_b##bits) "buffer_store_b" #bits " %0, %1, %2, %3 offen"               \
                 : : "v"(value), "v"(offset), "s"(buffer), "s"(shared_offset));                                         \
  }
__WAVECC_BUFFER_ACCESSES(8, u8, unsigned char)
__WAVECC_BUFFER_ACCESSES(16, u16, unsigned short)
__WAVECC_BUFFER_ACCESSES(32, b32, unsigned)
__WAVECC_BUFFER_ACCESSES(64, b64, __wavecc_ext_vector<unsigned, 2>)
__WAVECC_BUFFER_ACCESSES(128, b128, __wavecc_ext_vector<unsigned, 4>)
// clang-format on
