// provides: __builtin_abs __builtin_ceil __builtin_ceilf __builtin_copysign __builtin_copysignf __builtin_cos
// provides: __builtin_cosf __builtin_exp __builtin_exp2 __builtin_exp2f __builtin_expf __builtin_fabs __builtin_fabsf
// provides: __builtin_floor __builtin_floorf __builtin_fma __builtin_fmaf __builtin_fmax __builtin_fmaxf __builtin_fmin
// provides: __builtin_fminf __builtin_hypot __builtin_hypotf __builtin_isfinite __builtin_isinf __builtin_isnan
// provides: __builtin_log __builtin_log2 __builtin_log2f __builtin_logf __builtin_pow __builtin_powf __builtin_rint
// provides: __builtin_rintf __builtin_round __builtin_roundf __builtin_sin __builtin_sinf __builtin_sqrt
// provides: __builtin_sqrtf __builtin_tanh __builtin_tanhf __builtin_trunc __builtin_truncf
// The __builtin_ spellings of the everyday math functions.
// clang-format off
#define __WAVECC_UNARY_BUILTIN(name)                                       \
  __device__ inline float __builtin_##name##f(float x) { return name##f(x); } \
  __device__ inline double __builtin_##name(double x) { return name(x); }
#define __WAVECC_BINARY_BUILTIN(name)                                                  \
  __device__ inline float __builtin_##name##f(float x, float y) { return name##f(x, y); } \
  __device__ inline double __builtin_##name(double x, double y) { return name(x, y); }
__WAVECC_UNARY_BUILTIN(fabs) __WAVECC_UNARY_BUILTIN(floor) __WAVECC_UNARY_BUILTIN(ceil) __WAVECC_UNARY_BUILTIN(trunc)
__WAVECC_UNARY_BUILTIN(rint) __WAVECC_UNARY_BUILTIN(round) __WAVECC_UNARY_BUILTIN(sqrt) __WAVECC_UNARY_BUILTIN(exp)
__WAVECC_UNARY_BUILTIN(exp2) __WAVECC_UNARY_BUILTIN(log) __WAVECC_UNARY_BUILTIN(log2) __WAVECC_UNARY_BUILTIN(sin)
__WAVECC_UNARY_BUILTIN(cos) __WAVECC_UNARY_BUILTIN(tanh)
__WAVECC_BINARY_BUILTIN(fmin) __WAVECC_BINARY_BUILTIN(fmax) __WAVECC_BINARY_BUILTIN(copysign)
__WAVECC_BINARY_BUILTIN(pow) __WAVECC_BINARY_BUILTIN(hypot)
    // clang-format on

    __device__ float __builtin_fmaf(float x, float y, float z) __WAVECC_OP("fma");
__device__ double __builtin_fma(double x, double y, double z) __WAVECC_OP("fma");
__device__ inline int __builtin_abs(int x) { return abs(x); }
__device__ inline int __builtin_isnan(double x) { return isnan(x); }
__device__ inline int __builtin_isinf(double x) { return isinf(x); }
__device__ inline int __builtin_isfinite(double x) { return isfinite(x); }
