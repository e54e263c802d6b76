// The functions that CUDA adds to the host's C library: global min and max, rsqrt, sinpi, erfinv and their like.
// They rest on the compiler's builtins, so that no header of the host's is needed.
#pragma once

#include <features.h>

// clang-format off
#define __WAVECC_ORDER(least, greatest, R, A, B)                                   \
  inline R least(A left, B right) { return (R)left < (R)right ? (R)left : (R)right; } \
  inline R greatest(A left, B right) { return (R)left > (R)right ? (R)left : (R)right; }
#define __WAVECC_ORDER_INTEGERS(T)                                                                        \
  __WAVECC_ORDER(min, max, T, T, T) __WAVECC_ORDER(min, max, unsigned T, unsigned T, unsigned T)          \
  __WAVECC_ORDER(min, max, unsigned T, T, unsigned T) __WAVECC_ORDER(min, max, unsigned T, unsigned T, T)
__WAVECC_ORDER_INTEGERS(int) __WAVECC_ORDER_INTEGERS(long) __WAVECC_ORDER_INTEGERS(long long)
__WAVECC_ORDER(umin, umax, unsigned, unsigned, unsigned)
__WAVECC_ORDER(llmin, llmax, long long, long long, long long)
__WAVECC_ORDER(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
#undef __WAVECC_ORDER_INTEGERS
#undef __WAVECC_ORDER
    // clang-format on

    inline float min(float left, float right) {
  return __builtin_fminf(left, right);
}
inline float max(float left, float right) { return __builtin_fmaxf(left, right); }
inline double min(double left, double right) { return __builtin_fmin(left, right); }
inline double max(double left, double right) { return __builtin_fmax(left, right); }
inline double min(float left, double right) { return __builtin_fmin(left, right); }
inline double max(float left, double right) { return __builtin_fmax(left, right); }
inline double min(double left, float right) { return __builtin_fmin(left, right); }
inline double max(double left, float right) { return __builtin_fmax(left, right); }

// Newer versions of glibc have these themselves.
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 241
extern "C" double sinpi(double) noexcept, cospi(double) noexcept;
extern "C" float sinpif(float) noexcept, cospif(float) noexcept;
#else
inline double sinpi(double x) {
  const long double turn = __builtin_remainder(x, 2);
  const long double folded = __builtin_fabsl(turn) > 0.5L ? __builtin_copysignl(1, turn) - turn : turn;
  return (double)__builtin_sinl(3.14159265358979323846L * folded);
}
inline double cospi(double x) {
  return (double)__builtin_sinl(3.14159265358979323846L * (0.5L - __builtin_fabs(__builtin_remainder(x, 2))));
}
inline float sinpif(float x) { return (float)sinpi(x); }
inline float cospif(float x) { return (float)cospi(x); }
#endif
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 242
extern "C" double rsqrt(double) noexcept;
extern "C" float rsqrtf(float) noexcept;
#else
inline double rsqrt(double x) { return 1 / __builtin_sqrt(x); }
inline float rsqrtf(float x) { return (float)(1 / __builtin_sqrt(x)); }
#endif

inline void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }
inline double rcbrt(double x) { return (double)(1 / __builtin_cbrtl(x)); }
inline double normcdf(double x) { return (double)(__builtin_erfcl(x * -0.70710678118654752440L) / 2); }

inline double erfcx(double x) {
  const long double square = (long double)x * x;
  if (x < 100) return (double)(__builtin_expl(square) * __builtin_erfcl(x));
  const long double step = 0.5L / square;  // The asymptotic series.
  return (double)((1 - step * (1 - 3 * step * (1 - 5 * step * (1 - 7 * step)))) / (x * 1.77245385090551602730L));
}

// Newton's method on log(erfc(x)), which is concave, from a start beyond the root. The tail is at most one.
inline long double __wavecc_inverse_erfc(long double tail) {
  if (tail == 0) return __builtin_infl();
  long double x = __builtin_sqrtl(-__builtin_logl(tail));
  for (int step = 0; step < 8; ++step) {
    const long double value = __builtin_erfcl(x);
    x += __builtin_logl(value / tail) * value * __builtin_expl(x * x) * 0.88622692545275801365L;
  }
  return x;
}
inline double erfcinv(double x) { return (double)(x > 1 ? -__wavecc_inverse_erfc(2 - x) : __wavecc_inverse_erfc(x)); }
inline double erfinv(double x) {
  long double root = __builtin_copysignl(__wavecc_inverse_erfc(1.0L - __builtin_fabs(x)), x);
  if (__builtin_fabs(x) < 0.5)
    root -= (__builtin_erfl(root) - x) * __builtin_expl(root * root) * 0.88622692545275801365L;
  return (double)root;
}
inline double normcdfinv(double x) { return -1.4142135623730951 * erfcinv(2 * x); }

inline float rcbrtf(float x) { return (float)rcbrt(x); }
inline float normcdff(float x) { return (float)normcdf(x); }
inline float normcdfinvf(float x) { return (float)normcdfinv(x); }
inline float erfcxf(float x) { return (float)erfcx(x); }
inline float erfinvf(float x) { return (float)erfinv(x); }
inline float erfcinvf(float x) { return (float)erfcinv(x); }

// As templates these take floats only: an integer converts equally well to both types, and then goes to double.
// clang-format off
template <class = void> float rsqrt(float x) { return rsqrtf(x); }
template <class = void> float rcbrt(float x) { return rcbrtf(x); }
template <class = void> float sinpi(float x) { return sinpif(x); }
template <class = void> float cospi(float x) { return cospif(x); }
template <class = void> float normcdf(float x) { return normcdff(x); }
template <class = void> float normcdfinv(float x) { return normcdfinvf(x); }
template <class = void> float erfcx(float x) { return erfcxf(x); }
template <class = void> float erfinv(float x) { return erfinvf(x); }
template <class = void> float erfcinv(float x) { return erfcinvf(x); }
// clang-format on
inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
inline void sincos(float x, float* sine, float* cosine) { *sine = __builtin_sinf(x), *cosine = __builtin_cosf(x); }
