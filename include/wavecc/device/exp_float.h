// provides: __wavecc_exp2_of_product exp10f exp2f expf expm1f
// Exponentials of floats.

// 2^(x * (high + low) + bias). The whole part of the product becomes the exponent, and the fused multiply-adds leave
// the fraction nearly exact. Beyond the clamp the "fraction" is large, and itself overflows or vanishes.
__device__ inline float __wavecc_exp2_of_product(float x, float high, float low, int bias) {
  const float whole = __wavecc_median(__wavecc_round_to_even(x * high), -200.0f, 200.0f);
  const float fraction = fmaf(x, low, fmaf(x, high, -whole));
  return __wavecc_scale(__wavecc_exp2(fraction), (int)whole + bias);
}

#ifdef __USE_FAST_MATH__
__device__ float exp2f(float x) __WAVECC_OP("v_exp_f32");
__device__ inline float expf(float x) { return exp2f(x * 1.44269502f); }
__device__ inline float exp10f(float x) { return exp2f(x * 3.32192802f); }
#else
__device__ inline float exp2f(float x) {
  const bool is_denormal = x < -126.0f;
  return __wavecc_exp2(x + (is_denormal ? 64.0f : 0.0f)) * (is_denormal ? 0x1p-64f : 1.0f);
}
__device__ inline float expf(float x) { return __wavecc_exp2_of_product(x, 1.44269502f, 1.92596303e-08f, 0); }
__device__ inline float exp10f(float x) { return __wavecc_exp2_of_product(x, 3.32192802f, 7.05953696e-08f, 0); }
#endif

__device__ inline float expm1f(float x) {
  const float whole = fabsf(x) < 0.41f ? 0.0f : __wavecc_round_to_even(x * 1.44269502f);
  const float rest = fmaf(whole, -0.693147182f, x), correction = whole * 1.90465421e-09f;
  float series = fmaf(rest, 0.000198474139f, 0.00139611785f);
  series = fmaf(rest, series, 0.00833344366f);
  series = fmaf(rest, series, 0.0416660719f);
  series = fmaf(rest, series, 0.166666657f);
  series = fmaf(rest, series, 0.5f);
  const float tail = fmaf(rest * rest, series, fmaf(correction, rest, correction));
  // Working with half the power of two keeps the largest results finite.
  const float half_power = __wavecc_scale(0.5f, (int)whole);
  const float result = 2.0f * fmaf(half_power, tail, fmaf(half_power, rest, half_power - 0.5f));
  return fabsf(x) < 0x1p-25f ? x : x < -20.0f ? -1.0f : x > 89.0f ? __builtin_inff() : result;
}

namespace std {
using ::exp2f, ::expf, ::expm1f;
}
