// provides: __wavecc_scaled_exp acosh asinh atanh cosh exp exp10 exp2 expm1 sinh tanh
// Exponentials and hyperbolic functions of doubles.

// (e^rest - 1 - rest) / rest^2, for a rest up to log(2) / 2 in size.
__device__ inline double __wavecc_exp_series(double rest) {
  double series = __fma_rn(rest, 2.0875328606689944e-09, 2.5109008209776404e-08);
  series = __fma_rn(rest, series, 2.755740272395209e-07);
  series = __fma_rn(rest, series, 2.7557244297228987e-06);
  series = __fma_rn(rest, series, 2.4801587172354316e-05);
  series = __fma_rn(rest, series, 0.0001984126988603458);
  series = __fma_rn(rest, series, 0.0013888888888962509);
  series = __fma_rn(rest, series, 0.008333333333321667);
  series = __fma_rn(rest, series, 0.04166666666666651);
  series = __fma_rn(rest, series, 0.16666666666666677);
  return __fma_rn(rest, series, 0.5);
}

// e^x = (1 + result) * 2^exponent, for an x below 2^20 in size.
__device__ inline __wavecc_wide __wavecc_reduced_expm1(__wavecc_wide x, int& exponent) {
  const double whole = rint(x.high * 1.4426950408889634);
  const double rest = __fma_rn(whole, -0.6931471805599453, x.high);
  const double correction = __fma_rn(whole, -2.3190468138462996e-17, x.low);
  const double tail = rest * rest * __wavecc_exp_series(rest);
  exponent = (int)whole;
  return {rest, __fma_rn(correction, 1.0 + rest + tail, tail)};
}

// factor * e^x, for a moderate factor.
__device__ inline double __wavecc_scaled_exp(__wavecc_wide x, double factor) {
  int exponent;
  const __wavecc_wide rest = __wavecc_reduced_expm1(x, exponent), head = __wavecc_ordered_sum(1.0, rest.high);
  const double result = __wavecc_scale(factor * (head.high + (head.low + rest.low)), exponent);
  return fabs(x.high) > 1000.0 ? (x.high > 0.0 ? __builtin_inf() : 0.0) : result;
}

// e^x - 1, for an x from -40 to 40.
__device__ inline __wavecc_wide __wavecc_wide_expm1(double x) {
  int exponent;
  const __wavecc_wide rest = __wavecc_reduced_expm1({x, 0.0}, exponent);
  const double power = __wavecc_scale(1.0, exponent);
  return __wavecc_exact_sum(power, -1.0) + __wavecc_ordered_sum(power * rest.high, power * rest.low);
}

// With no factor and no low part, plain sums stay within one unit in the last place.
__device__ inline double exp(double x) {
  // From 1000 on the scaling overflows or gives zero, whatever the low word.
  const int high = __double2hiint(x);
  x = __hiloint2double(fabs(x) > 1000.0 ? __double2hiint(copysign(1000.0, x)) : high, __double2loint(x));
  // Beside 1.5 * 2^52 the last place is worth one, so the sum rounds to an integer and holds it in its low word.
  const double shifted = __fma_rn(x, 1.4426950408889634, 0x1.8p52), whole = shifted - 0x1.8p52;
  const double rest = __fma_rn(whole, -2.3190468138462996e-17, __fma_rn(whole, -0.6931471805599453, x));
  return __wavecc_scale(__fma_rn(rest, __fma_rn(rest, __wavecc_exp_series(rest), 1.0), 1.0), __double2loint(shifted));
}
__device__ inline double exp2(double x) {
  return __wavecc_scaled_exp(__wavecc_wide{x, 0.0} * __wavecc_wide{0.6931471805599453, 2.3190468138462996e-17}, 1.0);
}
__device__ inline double exp10(double x) {
  return __wavecc_scaled_exp(__wavecc_wide{x, 0.0} * __wavecc_wide{2.302585092994046, -2.1707562233822494e-16}, 1.0);
}
__device__ inline double expm1(double x) {
  if (fabs(x) > 40.0) return exp(x) - 1.0;
  return copysign(__wavecc_wide_expm1(x).high, x);
}

// With g = e^|x| - 1, e^|x| - e^-|x| = g + g / (g + 1), in which nothing cancels.
__device__ inline double sinh(double x) {
  if (fabs(x) > 20.0) return copysign(__wavecc_scaled_exp({fabs(x), 0.0}, 0.5), x);
  const __wavecc_wide grown = __wavecc_wide_expm1(fabs(x));
  return copysign(0.5 * (grown + grown / (grown + __wavecc_wide{1.0, 0.0})).high, x);
}
__device__ inline double cosh(double x) {
  const double half = __wavecc_scaled_exp({fabs(x), 0.0}, 0.5);
  return fabs(x) > 20.0 ? half : __fma_rn(__wavecc_normal_reciprocal(half), 0.25, half);
}
__device__ inline double tanh(double x) {
  const __wavecc_wide grown = __wavecc_wide_expm1(2.0 * fabs(x));
  const double ratio = (grown / (grown + __wavecc_wide{2.0, 0.0})).rounded();
  return copysign(fabs(x) > 20.0 ? 1.0 : ratio, x);
}
__device__ inline double asinh(double x) { return __wavecc_asinh(x); }
__device__ inline double acosh(double x) { return __wavecc_acosh(x); }
__device__ inline double atanh(double x) { return __wavecc_atanh(x); }

__WAVECC_FLOAT_OVERLOAD(exp)
__WAVECC_FLOAT_OVERLOAD(exp2)
__WAVECC_FLOAT_OVERLOAD(exp10)
__WAVECC_FLOAT_OVERLOAD(expm1)
__WAVECC_FLOAT_OVERLOAD(sinh)
__WAVECC_FLOAT_OVERLOAD(cosh)
__WAVECC_FLOAT_OVERLOAD(tanh)
__WAVECC_FLOAT_OVERLOAD(asinh)
__WAVECC_FLOAT_OVERLOAD(acosh)
__WAVECC_FLOAT_OVERLOAD(atanh)

namespace std {
using ::acosh, ::asinh, ::atanh, ::cosh, ::exp, ::exp2, ::expm1, ::sinh, ::tanh;
}
