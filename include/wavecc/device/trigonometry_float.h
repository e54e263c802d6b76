// provides: cosf cospif sincosf sincospif sinf sinpif tanf
// Sines, cosines and tangents of floats.
#include "../sine_and_cosine.h"

// x less `quadrant` right angles, within an eighth of a turn. Pi/2 is subtracted in three pieces.
__device__ inline float __wavecc_reduce_angle(float x, int& quadrant) {
  const float whole = __wavecc_round_to_even(x * 0.636619747f);
  float rest = fmaf(whole, 1.71512451e-15f, fmaf(whole, 4.37113883e-08f, fmaf(whole, -1.57079637f, x)));
  quadrant = (int)whole;
  if (x > 0x1p16f) rest = __wavecc_reduce_huge_angle(x, quadrant);
  return rest;
}

__device__ inline float __wavecc_flip_sign(float x, unsigned sign_bit) {
  return __uint_as_float(__float_as_uint(x) ^ (sign_bit & 0x80000000));
}

__device__ inline float __wavecc_sine_in_quadrant(float rest, int quadrant) {
  const float square = rest * rest;
  const float odd = fmaf(square, fmaf(square, -0.000195087749f, 0.00833211374f), -0.166666538f);
  const float even = fmaf(square, fmaf(square, 2.44312414e-05f, -0.0013887306f), 0.0416666456f);
  const float sine = fmaf(rest, square * odd, rest), cosine = fmaf(square, fmaf(square, even, -0.5f), 1.0f);
  return __wavecc_flip_sign(quadrant & 1 ? cosine : sine, (unsigned)quadrant << 30);
}

#ifdef __USE_FAST_MATH__
__device__ inline void sincosf(float x, float* sine, float* cosine) { __sincosf(x, sine, cosine); }
__device__ inline float tanf(float x) { return __tanf(x); }
#else
__device__ inline void sincosf(float x, float* sine, float* cosine) {
  int quadrant;
  const float rest = __wavecc_reduce_angle(fabsf(x), quadrant);
  *sine = __wavecc_flip_sign(__wavecc_sine_in_quadrant(rest, quadrant), __float_as_uint(x));
  *cosine = __wavecc_sine_in_quadrant(rest, quadrant + 1);
}

__device__ inline float tanf(float x) {
  int quadrant;
  const float rest = __wavecc_reduce_angle(fabsf(x), quadrant), square = rest * rest;
  float series = fmaf(square, 0.00958984531f, 0.00277724536f);
  series = fmaf(square, series, 0.0246418659f);
  series = fmaf(square, series, 0.0533525534f);
  series = fmaf(square, series, 0.133395001f);
  series = fmaf(square, series, 0.333331287f);
  const float tangent = fmaf(rest, square * series, rest), cotangent = __wavecc_reciprocal(-tangent);
  return __wavecc_flip_sign(quadrant & 1 ? cotangent : tangent, __float_as_uint(x));
}
#endif

__WAVECC_SINE_AND_COSINE(float, sinf, cosf, sincosf)

__device__ inline void sincospif(float x, float* sine, float* cosine) {
  const float turn = fmaf(truncf(fabsf(x) * 0.5f), -2.0f, fabsf(x)), whole = __wavecc_round_to_even(turn * 2.0f);
  const float rest = fmaf(whole, -0.5f, turn), square = rest * rest;
  const float odd = fmaf(square, fmaf(square, fmaf(square, -0.589418828f, 2.54980516f), -5.16770887f), -8.742278e-08f);
  const float even = fmaf(square, fmaf(square, fmaf(square, 0.231429562f, -1.33505845f), 4.05870771f), -4.93480206f);
  const float near = fmaf(rest, 3.14159274f, rest * odd), far = fmaf(square, even, 1.0f);
  const unsigned quadrant = (int)whole;
  // Adding zero makes the exact zeros positive.
  *sine = __wavecc_flip_sign(__wavecc_flip_sign(quadrant & 1 ? far : near, quadrant << 30) + 0.0f, __float_as_uint(x));
  *cosine = __wavecc_flip_sign(quadrant & 1 ? near : far, (quadrant + 1) << 30) + 0.0f;
}
__WAVECC_SINE_AND_COSINE(float, sinpif, cospif, sincospif)

namespace std {
using ::cosf, ::sinf, ::tanf;
}
