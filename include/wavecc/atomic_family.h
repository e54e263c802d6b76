// CUDA's atomic functions, for one scope: a suffix of the name, and the immediate of the IR operation.
#ifndef __WAVECC_ATOMIC

// clang-format off
#define __WAVECC_ATOMIC(name, T, op, scope) __device__ T name(T* address, T value) __WAVECC_OP(op, scope);

#define __WAVECC_ATOMIC_INTEGERS(name, signed_op, unsigned_op, scope) \
  __WAVECC_ATOMIC(name, int, signed_op, scope)                        \
  __WAVECC_ATOMIC(name, unsigned, unsigned_op, scope)                 \
  __WAVECC_ATOMIC(name, long long, signed_op, scope)                  \
  __WAVECC_ATOMIC(name, unsigned long long, unsigned_op, scope)

// CUDA has the forms on vectors and on 16 bytes only from sm_90 on, so programs write their own for older GPUs. Ours are
// templates and take volatile pointers in order to lose to those. As in CUDA, a vector's elements are added one by one.
#define __WAVECC_ATOMIC_ADD(suffix, scope)                                       \
  __WAVECC_ATOMIC(atomicAdd##suffix, int, "atomic_add", scope)                   \
  __WAVECC_ATOMIC(atomicAdd##suffix, unsigned, "atomic_add", scope)              \
  __WAVECC_ATOMIC(atomicAdd##suffix, unsigned long long, "atomic_add", scope)    \
  __WAVECC_ATOMIC(atomicAdd##suffix, float, "atomic_fadd", scope)                \
  __WAVECC_ATOMIC(atomicAdd##suffix, double, "atomic_fadd", scope)               \
  template <class = void> __device__ float2 atomicAdd##suffix(volatile float2* address, float2 value) { \
    return {atomicAdd##suffix((float*)&address->x, value.x), atomicAdd##suffix((float*)&address->y, value.y)}; \
  }                                                                              \
  template <class = void> __device__ float4 atomicAdd##suffix(volatile float4* address, float4 value) { \
    return {atomicAdd##suffix((float*)&address->x, value.x), atomicAdd##suffix((float*)&address->y, value.y),  \
            atomicAdd##suffix((float*)&address->z, value.z), atomicAdd##suffix((float*)&address->w, value.w)}; \
  }

#define __WAVECC_ATOMIC_CAS(name, T, scope) \
  __device__ T name(T* address, T expected, T value) __WAVECC_OP("atomic_compare_exchange", scope);

#define __WAVECC_WIDE_ATOMIC \
  template <class T, char (*)[sizeof(T) == 16 && alignof(T) >= 16 && __is_trivially_copyable(T) ? 1 : -1] = nullptr> __device__ T

#define __WAVECC_ATOMIC_OTHERS(suffix, scope)                                                              \
  __WAVECC_ATOMIC(atomicSub##suffix, int, "atomic_sub", scope)                                             \
  __WAVECC_ATOMIC(atomicSub##suffix, unsigned, "atomic_sub", scope)                                        \
  __WAVECC_ATOMIC(atomicInc##suffix, unsigned, "atomic_inc", scope)                                        \
  __WAVECC_ATOMIC(atomicDec##suffix, unsigned, "atomic_dec", scope)                                        \
  __WAVECC_ATOMIC_INTEGERS(atomicMin##suffix, "atomic_smin", "atomic_umin", scope)                         \
  __WAVECC_ATOMIC_INTEGERS(atomicMax##suffix, "atomic_smax", "atomic_umax", scope)                         \
  __WAVECC_ATOMIC_INTEGERS(atomicAnd##suffix, "atomic_and", "atomic_and", scope)                           \
  __WAVECC_ATOMIC_INTEGERS(atomicOr##suffix, "atomic_or", "atomic_or", scope)                              \
  __WAVECC_ATOMIC_INTEGERS(atomicXor##suffix, "atomic_xor", "atomic_xor", scope)                           \
  __WAVECC_ATOMIC(atomicExch##suffix, int, "atomic_exchange", scope)                                       \
  __WAVECC_ATOMIC(atomicExch##suffix, unsigned, "atomic_exchange", scope)                                  \
  __WAVECC_ATOMIC(atomicExch##suffix, unsigned long long, "atomic_exchange", scope)                        \
  __device__ inline float atomicExch##suffix(float* address, float value) {                                \
    return __int_as_float(atomicExch##suffix((int*)address, __float_as_int(value)));                       \
  }                                                                                                        \
  __WAVECC_ATOMIC_CAS(atomicCAS##suffix, int, scope)                                                       \
  __WAVECC_ATOMIC_CAS(atomicCAS##suffix, unsigned, scope)                                                  \
  __WAVECC_ATOMIC_CAS(atomicCAS##suffix, unsigned long long, scope)                                        \
  __WAVECC_WIDE_ATOMIC atomicCAS##suffix(volatile T* address, T expected, T value) {                       \
    return __wavecc_swap_wide<scope, T>((T*)address, &expected, value);                                    \
  }                                                                                                        \
  __WAVECC_WIDE_ATOMIC atomicExch##suffix(volatile T* address, T value) {                                  \
    return __wavecc_swap_wide<scope, T>((T*)address, nullptr, value);                                      \
  }
// clang-format on

#endif
