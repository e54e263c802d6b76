// provides: __wavecc_centred_exponent log10f log1pf log2f logf
// Logarithms of floats. The hardware's, scaled to another base, would miss CUDA's bound of one unit.

// The exponent that leaves x between the square roots of 1/2 and 2.
__device__ inline int __wavecc_centred_exponent(float x) {
  return __wavecc_exponent(x) - (__wavecc_mantissa(x) < 0.707106769f);
}

// log((1 + offset) * 2^exponent)
__device__ inline float __wavecc_log_of_parts(float offset, int exponent) {
  float series = fmaf(offset, -0.0763630271f, 0.127636492f);
  series = fmaf(offset, series, -0.131605044f);
  series = fmaf(offset, series, 0.142015055f);
  series = fmaf(offset, series, -0.166233003f);
  series = fmaf(offset, series, 0.200012356f);
  series = fmaf(offset, series, -0.250008225f);
  series = fmaf(offset, series, 0.333333313f);
  series = fmaf(offset, series, -0.5f);
  return fmaf((float)exponent, 0.693147182f, fmaf(offset * offset, series, offset));
}

#ifdef __USE_FAST_MATH__
__device__ float log2f(float x) __WAVECC_OP("v_log_f32");
__device__ inline float logf(float x) { return log2f(x) * 0.693147182f; }
__device__ inline float log10f(float x) { return log2f(x) * 0.30103001f; }
#else
__device__ inline float log2f(float x) {
  const bool is_denormal = x < 0x1p-126f;
  return __wavecc_log2(x * (is_denormal ? 0x1p32f : 1.0f)) - (is_denormal ? 32.0f : 0.0f);
}
__device__ inline float logf(float x) {
  const int exponent = __wavecc_centred_exponent(x);
  const float usual = __wavecc_log_of_parts(__wavecc_scale(x, -exponent) - 1.0f, exponent);
  const float special = __wavecc_log2(__wavecc_mantissa(x));
  return __wavecc_is_class(x, __wavecc_positive_finite) ? usual : special;
}
__device__ inline float log10f(float x) {
  const float natural = logf(x), usual = fmaf(natural, 0.434294492f, natural * -1.010305e-08f);
  return fabsf(natural) < __builtin_inff() ? usual : natural;
}
#endif

__device__ inline float log1pf(float x) {
  const float sum = x + 1.0f;
  const int exponent = __wavecc_centred_exponent(sum);
  const float offset = __wavecc_scale(x, -exponent) + (__wavecc_scale(1.0f, -exponent) - 1.0f);
  const float usual = __wavecc_log_of_parts(offset, exponent), special = __wavecc_log2(sum);
  return x == 0.0f ? x : __wavecc_is_class(sum, __wavecc_positive_finite) ? usual : special;
}

namespace std {
using ::log10f, ::log1pf, ::log2f, ::logf;
}
