// provides: erf erfc erfcf erfcinv erfcinvf erfcx erfcxf erfinv erfinvf normcdf normcdff normcdfinv normcdfinvf
// The error functions, the normal distribution and their inverses.

// e^(x^2) erfc(x) for x >= 0. Times 1 + 2x, it is a smooth function of (x - 4) / (x + 4) (Shepherd and Laframboise).
__device__ inline double __wavecc_positive_erfcx(double x) {
  static const double coefficients[] = {
      9.012356491029298e-10,   1.5801407384431488e-09,  -1.2175442307553005e-08, -1.6406411144466747e-08,
      1.0591197926482331e-07,  7.123540166043485e-08,   -8.204891363017612e-07,  2.979037882794753e-07,
      5.706066372396736e-06,   -1.1225010727115592e-05, -2.43974345478203e-05,   0.00015062304859405934,
      -0.00019925726501154927, -0.0007577736904270765,  0.005031970096496367,    -0.016197733985002825,
      0.037167515522269164,    -0.06633036581987056,    0.09373283499944791,     -0.1010390660358934,
      0.06809705425465565,     0.01537965210261117,     -0.13962111684056214,    0.23299511862555253};
  if (x > 0x1p30) return 0.5641895835477563 / x;
  const double ratio = (__wavecc_exact_sum(x, -4.0) / __wavecc_exact_sum(x, 4.0)).rounded();
  return (__wavecc_ordered_sum(1.0, __wavecc_polynomial(ratio, coefficients)) / __wavecc_exact_sum(1.0, 2.0 * x))
      .rounded();
}

// For |x| <= 1.
__device__ inline double __wavecc_small_erf(double x) {
  static const double coefficients[] = {-7.779475073470416e-10, 1.3710983914230078e-08,  -1.620631457060064e-07,
                                        1.6447131677422663e-06, -1.4924712310626986e-05, 0.00012055293577348948,
                                        -0.0008548325929329356, 0.005223977606118776,    -0.026866170643111503,
                                        0.11283791670944185,    -0.3761263890318352,     0.12837916709551256};
  return __fma_rn(x, __wavecc_polynomial(x * x, coefficients), x);
}

__device__ inline double erfc(double x) {
  const double tail = __wavecc_scaled_exp(__wavecc_exact_product(-x, x), __wavecc_positive_erfcx(fabs(x)));
  return x < 0.0 ? 2.0 - tail : tail;
}
__device__ inline double erf(double x) {
  return fabs(x) > 1.0 ? copysign(1.0 - erfc(fabs(x)), x) : __wavecc_small_erf(x);
}
__device__ inline double erfcx(double x) {
  const double positive = __wavecc_positive_erfcx(fabs(x));
  return x < 0.0 ? __wavecc_scaled_exp(__wavecc_exact_product(x, x), 2.0) - positive : positive;
}
__device__ inline double normcdf(double x) {
  const double factor = 0.5 * __wavecc_positive_erfcx(fabs(x) * 0.7071067811865476);
  const double tail = __wavecc_scaled_exp(__wavecc_exact_product(-0.5 * x, x), factor);
  return x > 0.0 ? 1.0 - tail : tail;
}

// The y with erf(y) = x, given x and also 1 - |x|, whichever of the two is exact where it is small. Newton's method
// works on erf near zero, and on log(erfc) in the tail.
__device__ inline double __wavecc_inverse_erf(double x, double tail) {
  const double half_root_of_pi = 0.886226925452758;
  if (tail > 0.5) {
    double root = x * half_root_of_pi * __fma_rn(x * x, 0.2617993877991494, 1.0);
#pragma unroll 1
    for (int step = 0; step < 3; ++step) root -= (__wavecc_small_erf(root) - x) * half_root_of_pi * exp(root * root);
    return copysign(root, x);
  }
  const double depth = -log(tail);
  double root = sqrt(depth - 0.5 * logf(3.14159274f * (float)depth));
#pragma unroll 1
  for (int step = 0; step < 4; ++step) {
    const double scaled = __wavecc_positive_erfcx(root);
    root += (__fma_rn(-root, root, depth) + log(scaled)) * scaled * half_root_of_pi;
  }
  return copysign(tail == 0.0 ? __builtin_inf() : root, x);
}
__device__ inline double erfinv(double x) { return __wavecc_inverse_erf(x, 1.0 - fabs(x)); }
__device__ inline double erfcinv(double x) { return __wavecc_inverse_erf(1.0 - x, x > 1.0 ? 2.0 - x : x); }
__device__ inline double normcdfinv(double x) { return 0.0 - 1.4142135623730951 * erfcinv(2.0 * x); }

#define __WAVECC_THROUGH_DOUBLE(name)                                         \
  __device__ inline float name##f(float x) { return (float)name((double)x); } \
  __WAVECC_FLOAT_OVERLOAD(name)
__WAVECC_THROUGH_DOUBLE(erfc)
__WAVECC_THROUGH_DOUBLE(erfcx)
__WAVECC_THROUGH_DOUBLE(erfinv)
__WAVECC_THROUGH_DOUBLE(erfcinv)
__WAVECC_THROUGH_DOUBLE(normcdf)
__WAVECC_THROUGH_DOUBLE(normcdfinv)
__WAVECC_FLOAT_OVERLOAD(erf)

namespace std {
using ::erf, ::erfc, ::erfcf;
}
