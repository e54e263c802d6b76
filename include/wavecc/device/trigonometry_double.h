// provides: cos cospi sin sincos sincospi sinpi tan
// Sines, cosines and tangents of doubles.
#include "../sine_and_cosine.h"

// A positive x less `quadrant` right angles, within an eighth of a turn.
__device__ inline __wavecc_wide __wavecc_reduce_double_angle(double x, int& quadrant) {
  if (x > 0x1p30) return __wavecc_reduce_huge_double_angle(x, quadrant);
  const double whole = rint(x * 0.6366197723675814), first = __fma_rn(whole, -1.5707963267948966, x);
  const double rest = __fma_rn(whole, -6.123233995736766e-17, first);
  quadrant = (int)whole;
  return {rest, __fma_rn(whole, 1.4973849048591698e-33, __fma_rn(whole, -6.123233995736766e-17, first - rest))};
}

__device__ inline __wavecc_wide __wavecc_small_sine(__wavecc_wide x) {
  const double square = x.high * x.high;
  double series = __fma_rn(square, 1.5892977628584479e-10, -2.505069274630457e-08);
  series = __fma_rn(square, series, 2.7557313277722255e-06);
  series = __fma_rn(square, series, -0.0001984126982862358);
  series = __fma_rn(square, series, 0.008333333333320946);
  series = __fma_rn(square, series, -0.16666666666666627);
  return __wavecc_ordered_sum(x.high, __fma_rn(square, __fma_rn(x.high, series, -0.5 * x.low), x.low));
}

__device__ inline __wavecc_wide __wavecc_small_cosine(__wavecc_wide x) {
  const double square = x.high * x.high;
  double series = __fma_rn(square, -1.1357459537693967e-11, 2.0875682086177247e-09);
  series = __fma_rn(square, series, -2.755731405806677e-07);
  series = __fma_rn(square, series, 2.480158728849713e-05);
  series = __fma_rn(square, series, -0.0013888888888872607);
  series = __fma_rn(square, series, 0.04166666666666659);
  return __wavecc_ordered_sum(1.0, __fma_rn(square, __fma_rn(square, series, -0.5), -x.high * x.low));
}

__device__ inline double __wavecc_flip_double_sign(double x, unsigned sign_bit) {
  return __hiloint2double(__double2hiint(x) ^ (sign_bit & 0x80000000), __double2loint(x));
}

__device__ inline double __wavecc_double_sine_in_quadrant(__wavecc_wide rest, int quadrant) {
  const double sine = __wavecc_small_sine(rest).high, cosine = __wavecc_small_cosine(rest).high;
  return __wavecc_flip_double_sign(quadrant & 1 ? cosine : sine, (unsigned)quadrant << 30);
}

__device__ inline void sincos(double x, double* sine, double* cosine) {
  int quadrant;
  const __wavecc_wide rest = __wavecc_reduce_double_angle(fabs(x), quadrant);
  *sine = __wavecc_flip_double_sign(__wavecc_double_sine_in_quadrant(rest, quadrant), __double2hiint(x));
  *cosine = __wavecc_double_sine_in_quadrant(rest, quadrant + 1);
}

__device__ inline double tan(double x) {
  int quadrant;
  const __wavecc_wide rest = __wavecc_reduce_double_angle(fabs(x), quadrant);
  const __wavecc_wide sine = __wavecc_small_sine(rest), cosine = __wavecc_small_cosine(rest);
  const __wavecc_wide above = quadrant & 1 ? -cosine : sine, below = quadrant & 1 ? sine : cosine;
  return __wavecc_flip_double_sign((above / below).rounded(), __double2hiint(x));
}

__device__ inline void sincospi(double x, double* sine, double* cosine) {
  const double turn = __fma_rn(trunc(fabs(x) * 0.5), -2.0, fabs(x)), whole = rint(turn * 2.0);
  const __wavecc_wide rest =
      __wavecc_wide{__fma_rn(whole, -0.5, turn), 0.0} * __wavecc_wide{3.141592653589793, 1.2246467991473532e-16};
  // Adding zero makes the exact zeros positive.
  *sine = __wavecc_flip_double_sign(__wavecc_double_sine_in_quadrant(rest, (int)whole) + 0.0, __double2hiint(x));
  *cosine = __wavecc_double_sine_in_quadrant(rest, (int)whole + 1) + 0.0;
}

__WAVECC_SINE_AND_COSINE(double, sin, cos, sincos)
__WAVECC_SINE_AND_COSINE(double, sinpi, cospi, sincospi)

__device__ inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__device__ inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
__WAVECC_FLOAT_OVERLOAD(sin)
__WAVECC_FLOAT_OVERLOAD(cos)
__WAVECC_FLOAT_OVERLOAD(tan)
__WAVECC_FLOAT_OVERLOAD(sinpi)
__WAVECC_FLOAT_OVERLOAD(cospi)

namespace std {
using ::cos, ::sin, ::tan;
}
