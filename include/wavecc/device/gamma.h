// provides: lgamma lgammaf tgamma tgammaf
// The gamma function and its logarithm, both from one wide logarithm.
__device__ inline __wavecc_wide __wavecc_log_of_wide(__wavecc_wide x) {
  return __wavecc_wide_log(x.high) + __wavecc_wide{x.low / x.high, 0.0};
}

// For a positive x below 2^1000.
__device__ inline __wavecc_wide __wavecc_positive_log_gamma(double x) {
  if (x >= 12.0) {
    static const double stirling[] = {-3617.0 / 122400, 1.0 / 156,  -691.0 / 360360, 1.0 / 1188,
                                      -1.0 / 1680,      1.0 / 1260, -1.0 / 360,      1.0 / 12};
    const double inverse = 1.0 / x, series = inverse * __wavecc_polynomial(inverse * inverse, stirling);
    return __wavecc_exact_sum(x, -0.5) * __wavecc_wide_log(x) + __wavecc_exact_sum(-x, series) +
           __wavecc_wide{0.9189385332046728, -3.8782941580672414e-17};
  }
  // Gamma(x + 1) = x Gamma(x) moves x to within a half of two, where a polynomial serves.
  static const double coefficients[] = {-1.3603319948940692e-07, 2.7866005386552433e-07,  -4.2822921847339977e-07,
                                        9.201466444967673e-07,   -2.0459069958870076e-06, 4.384658862476657e-06,
                                        -9.438212676724303e-06,  2.0505602694057785e-05,  -4.49263866385043e-05,
                                        9.945767173224575e-05,   -0.0002231547477635206,  0.0005096695155755021,
                                        -0.00119275391213836,    0.002890510331026041,    -0.007385551028665173,
                                        0.02058080842778058,     -0.06735230105319816,    0.32246703342411326};
  const double whole = rint(x), offset = x - whole;
  __wavecc_wide product = {1.0, 0.0};
  for (double step = fmin(whole, 2.0); step < fmax(whole, 2.0); step += 1.0) {
    product = product * __wavecc_exact_sum(offset, step);
  }
  const __wavecc_wide slope = __wavecc_wide{0.42278433509846713, 4.942915152430645e-18} +
                              __wavecc_exact_product(offset, __wavecc_polynomial(offset, coefficients));
  const __wavecc_wide moved = __wavecc_log_of_wide(product);
  return slope * __wavecc_wide{offset, 0.0} + (whole < 2.0 ? -moved : moved);
}

// log |Gamma(x)| away from the poles, by the reflection formula for a negative x.
__device__ inline __wavecc_wide __wavecc_log_gamma(double x) {
  const bool reflects = x < -0x1p-60;
  const __wavecc_wide positive = __wavecc_positive_log_gamma(fabs(x));
  if (!reflects) return positive;
  const __wavecc_wide log_of_pi = {1.1447298858494002, 1.0265951162707826e-17};
  return log_of_pi - __wavecc_log_of_wide(__wavecc_exact_product(-x, fabs(sinpi(x)))) - positive;
}

__device__ inline double lgamma(double x) {
  if (x <= 0.0 && x == floor(x)) return __builtin_inf();
  return x < 0x1p1000 ? __wavecc_log_gamma(x).high : x * (log(x) - 1.0);
}

__device__ inline double tgamma(double x) {
  if (x == 0.0) return 1.0 / x;
  if (!(x < 172.0)) return x * __builtin_inf();
  if (x == floor(x) && x <= 23.0) {
    double factorial = x < 0.0 ? __builtin_nan("") : 1.0;
    for (double factor = 2.0; factor < x; factor += 1.0) factorial *= factor;
    return factorial;
  }
  const double size = __wavecc_scaled_exp(__wavecc_log_gamma(x), 1.0);
  return x < 0.0 ? copysign(size, sinpi(x)) : size;
}

__device__ inline float lgammaf(float x) { return (float)lgamma((double)x); }
__device__ inline float tgammaf(float x) { return (float)tgamma((double)x); }
__WAVECC_FLOAT_OVERLOAD(lgamma)
__WAVECC_FLOAT_OVERLOAD(tgamma)

namespace std {
using ::lgamma, ::lgammaf, ::tgamma, ::tgammaf;
}
