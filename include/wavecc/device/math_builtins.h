// provides: __builtin_acos __builtin_acosf __builtin_acosh __builtin_acoshf __builtin_asin __builtin_asinf
// provides: __builtin_asinh __builtin_asinhf __builtin_atan __builtin_atan2 __builtin_atan2f __builtin_atanf
// provides: __builtin_atanh __builtin_atanhf __builtin_cbrt __builtin_cbrtf __builtin_ceil __builtin_ceilf
// provides: __builtin_copysign __builtin_copysignf __builtin_cos __builtin_cosf __builtin_cosh __builtin_coshf
// provides: __builtin_erf __builtin_erfc __builtin_erfcf __builtin_erff __builtin_exp __builtin_exp2 __builtin_exp2f
// provides: __builtin_expf __builtin_expm1 __builtin_expm1f __builtin_fabs __builtin_fabsf __builtin_fdim
// provides: __builtin_fdimf __builtin_floor __builtin_floorf __builtin_fma __builtin_fmaf __builtin_fmax
// provides: __builtin_fmaxf __builtin_fmin __builtin_fminf __builtin_fmod __builtin_fmodf __builtin_frexp
// provides: __builtin_frexpf __builtin_hypot __builtin_hypotf __builtin_ilogb __builtin_ilogbf __builtin_ldexp
// provides: __builtin_ldexpf __builtin_lgamma __builtin_lgammaf __builtin_llrint __builtin_llrintf __builtin_llround
// provides: __builtin_llroundf __builtin_log __builtin_log10 __builtin_log10f __builtin_log1p __builtin_log1pf
// provides: __builtin_log2 __builtin_log2f __builtin_logb __builtin_logbf __builtin_logf __builtin_lrint
// provides: __builtin_lrintf __builtin_lround __builtin_lroundf __builtin_modf __builtin_modff __builtin_nearbyint
// provides: __builtin_nearbyintf __builtin_nextafter __builtin_nextafterf __builtin_pow __builtin_powf
// provides: __builtin_remainder __builtin_remainderf __builtin_remquo __builtin_remquof __builtin_rint __builtin_rintf
// provides: __builtin_round __builtin_roundf __builtin_scalbln __builtin_scalblnf __builtin_scalbn __builtin_scalbnf
// provides: __builtin_sin __builtin_sincos __builtin_sincosf __builtin_sinf __builtin_sinh __builtin_sinhf
// provides: __builtin_sqrt __builtin_sqrtf __builtin_tan __builtin_tanf __builtin_tanh __builtin_tanhf __builtin_tgamma
// provides: __builtin_tgammaf __builtin_trunc __builtin_truncf
// The __builtin_ spellings of the math functions, in which libstdc++'s <cmath> is written. Each is a constant
// expression if the function that it calls is one operation.
// clang-format off
#define __WAVECC_UNARY(name)                                        \
  constexpr float __builtin_##name##f(float x) { return name##f(x); } \
  constexpr double __builtin_##name(double x) { return name(x); }
#define __WAVECC_BINARY(name)                                                   \
  constexpr float __builtin_##name##f(float x, float y) { return name##f(x, y); } \
  constexpr double __builtin_##name(double x, double y) { return name(x, y); }
#define __WAVECC_TO_INTEGER(T, name)                            \
  constexpr T __builtin_##name##f(float x) { return name##f(x); } \
  constexpr T __builtin_##name(double x) { return name(x); }
#define __WAVECC_WITH(T, name)                                              \
  constexpr float __builtin_##name##f(float x, T y) { return name##f(x, y); } \
  constexpr double __builtin_##name(double x, T y) { return name(x, y); }
__WAVECC_UNARY(acos) __WAVECC_UNARY(acosh) __WAVECC_UNARY(asin) __WAVECC_UNARY(asinh) __WAVECC_UNARY(atan)
__WAVECC_UNARY(atanh) __WAVECC_UNARY(cbrt) __WAVECC_UNARY(ceil) __WAVECC_UNARY(cos) __WAVECC_UNARY(cosh)
__WAVECC_UNARY(erf) __WAVECC_UNARY(erfc) __WAVECC_UNARY(exp) __WAVECC_UNARY(exp2) __WAVECC_UNARY(expm1)
__WAVECC_UNARY(fabs) __WAVECC_UNARY(floor) __WAVECC_UNARY(lgamma) __WAVECC_UNARY(log) __WAVECC_UNARY(log10)
__WAVECC_UNARY(log1p) __WAVECC_UNARY(log2) __WAVECC_UNARY(logb) __WAVECC_UNARY(nearbyint) __WAVECC_UNARY(rint)
__WAVECC_UNARY(round) __WAVECC_UNARY(sin) __WAVECC_UNARY(sinh) __WAVECC_UNARY(sqrt) __WAVECC_UNARY(tan)
__WAVECC_UNARY(tanh) __WAVECC_UNARY(tgamma) __WAVECC_UNARY(trunc)
__WAVECC_BINARY(atan2) __WAVECC_BINARY(copysign) __WAVECC_BINARY(fdim) __WAVECC_BINARY(fmax) __WAVECC_BINARY(fmin)
__WAVECC_BINARY(fmod) __WAVECC_BINARY(hypot) __WAVECC_BINARY(nextafter) __WAVECC_BINARY(pow) __WAVECC_BINARY(remainder)
__WAVECC_TO_INTEGER(int, ilogb) __WAVECC_TO_INTEGER(long, lrint) __WAVECC_TO_INTEGER(long, lround)
__WAVECC_TO_INTEGER(long long, llrint) __WAVECC_TO_INTEGER(long long, llround)
__WAVECC_WITH(int, ldexp) __WAVECC_WITH(int, scalbn) __WAVECC_WITH(long, scalbln) __WAVECC_WITH(int*, frexp)
constexpr float __builtin_modff(float x, float* whole) { return modff(x, whole); }
constexpr double __builtin_modf(double x, double* whole) { return modf(x, whole); }
constexpr float __builtin_remquof(float x, float y, int* quotient) { return remquof(x, y, quotient); }
constexpr double __builtin_remquo(double x, double y, int* quotient) { return remquo(x, y, quotient); }
__device__ inline void __builtin_sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__device__ inline void __builtin_sincos(double x, double* sine, double* cosine) { sincos(x, sine, cosine); }
__device__ float __builtin_fmaf(float x, float y, float z) __WAVECC_OP("fma");
__device__ double __builtin_fma(double x, double y, double z) __WAVECC_OP("fma");
// clang-format on
