// provides: __builtin_elementwise_abs __builtin_elementwise_ceil __builtin_elementwise_exp __builtin_elementwise_exp2
// provides: __builtin_elementwise_floor __builtin_elementwise_fma __builtin_elementwise_log __builtin_elementwise_log2
// provides: __builtin_elementwise_max __builtin_elementwise_min __builtin_elementwise_rint
// provides: __builtin_elementwise_roundeven __builtin_elementwise_sqrt __builtin_elementwise_trunc
// provides: __builtin_nontemporal_load __builtin_nontemporal_store __builtin_reduce_add __builtin_reduce_and
// provides: __builtin_reduce_max __builtin_reduce_min __builtin_reduce_mul __builtin_reduce_or __builtin_reduce_xor
// provides: __builtin_shufflevector
// clang's builtins on vectors, which take single numbers too, and its accesses that need not stay in the caches.
// clang-format off
template <class T, int N, bool kIsExtended, class... Indices>
__device__ __forceinline__ auto __builtin_shufflevector(
    __wavecc_vector<T, N, kIsExtended> first, __wavecc_vector<T, N, kIsExtended> second, Indices... indices) {
  static_assert(sizeof...(Indices) != 0, "__builtin_shufflevector needs the indices of the elements");
  return __wavecc_vector<T, sizeof...(Indices), kIsExtended>{(indices < 0 ? T() : indices < N ? first[indices] : second[indices - N])...};
}

#define __WAVECC_ELEMENTWISE(name, of_one)                                                                     \
  template <class T> __device__ __forceinline__ T __builtin_elementwise_##name(T x) { return of_one; }         \
  template <class T, int N, bool kIsExtended>                                                                  \
  __device__ __forceinline__ __wavecc_vector<T, N, kIsExtended> __builtin_elementwise_##name(__wavecc_vector<T, N, kIsExtended> x) { \
    _Pragma("unroll") for (int index = 0; index < N; ++index) x[index] = __builtin_elementwise_##name(x[index]); \
    return x;                                                                                                  \
  }
#define __WAVECC_ELEMENTWISE_OF_TWO(name, of_two)                                                              \
  template <class T> __device__ __forceinline__ T __builtin_elementwise_##name(T x, T y) { return of_two; }    \
  template <class T, int N, bool kIsExtended>                                                                  \
  __device__ __forceinline__ __wavecc_vector<T, N, kIsExtended> __builtin_elementwise_##name(                  \
      __wavecc_vector<T, N, kIsExtended> x, __wavecc_vector<T, N, kIsExtended> y) {                            \
    _Pragma("unroll") for (int index = 0; index < N; ++index) x[index] = __builtin_elementwise_##name(x[index], y[index]); \
    return x;                                                                                                  \
  }
// A half is computed with as a float, and a small integer as an int.
template <class T> __device__ __forceinline__ auto __wavecc_promoted(T x) { return +x; }
__device__ __forceinline__ float __wavecc_promoted(_Float16 x) { return x; }
__WAVECC_ELEMENTWISE(abs, abs(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(ceil, ceil(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(floor, floor(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(trunc, trunc(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(rint, rint(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(roundeven, rint(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(sqrt, sqrt(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(exp, exp(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(exp2, exp2(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(log, log(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE(log2, log2(__wavecc_promoted(x)))
__WAVECC_ELEMENTWISE_OF_TWO(min, min(__wavecc_promoted(x), __wavecc_promoted(y)))
__WAVECC_ELEMENTWISE_OF_TWO(max, max(__wavecc_promoted(x), __wavecc_promoted(y)))

template <class T> __device__ __forceinline__ T __builtin_elementwise_fma(T x, T y, T z) { return fma(x, y, z); }
__device__ _Float16 __builtin_elementwise_fma(_Float16 x, _Float16 y, _Float16 z) __WAVECC_OP("v_fma_f16");
template <class T, int N, bool kIsExtended>
__device__ __forceinline__ __wavecc_vector<T, N, kIsExtended> __builtin_elementwise_fma(
    __wavecc_vector<T, N, kIsExtended> x, __wavecc_vector<T, N, kIsExtended> y, __wavecc_vector<T, N, kIsExtended> z) {
#pragma unroll
  for (int index = 0; index < N; ++index) x[index] = __builtin_elementwise_fma(x[index], y[index], z[index]);
  return x;
}

#define __WAVECC_REDUCTION(name, step)                                                          \
  template <class T, int N, bool kIsExtended>                                                   \
  __device__ __forceinline__ T __builtin_reduce_##name(__wavecc_vector<T, N, kIsExtended> x) {  \
    T total = x[0];                                                                             \
    _Pragma("unroll") for (int index = 1; index < N; ++index) total = step;                     \
    return total;                                                                               \
  }
__WAVECC_REDUCTION(add, total + x[index]) __WAVECC_REDUCTION(mul, total * x[index])
__WAVECC_REDUCTION(and, total & x[index]) __WAVECC_REDUCTION(or, total | x[index]) __WAVECC_REDUCTION(xor, total ^ x[index])
__WAVECC_REDUCTION(min, __builtin_elementwise_min(total, x[index]))
__WAVECC_REDUCTION(max, __builtin_elementwise_max(total, x[index]))

// The hint is dropped.
template <class T> __device__ __forceinline__ T __builtin_nontemporal_load(const T* address) { return *address; }
template <class U, class T> __device__ __forceinline__ void __builtin_nontemporal_store(U value, T* address) { *address = value; }
// clang-format on
