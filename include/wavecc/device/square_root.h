// provides: rsqrt rsqrtf sqrt sqrtf
// Square roots and their reciprocals.
__device__ float sqrtf(float x) __WAVECC_OP("sqrt", 255);  // As accurate as the command line asks.

#ifdef __USE_FAST_MATH__
__device__ float rsqrtf(float x) __WAVECC_OP("v_rsq_f32");
#else
__device__ float __wavecc_reciprocal_root(float x) __WAVECC_OP("v_rsq_f32");
__device__ inline float rsqrtf(float x) {
  const float scale = x < 0x1p-126f ? 0x1p12f : 1.0f;  // The instruction takes a denormal for zero.
  return __wavecc_reciprocal_root(x * scale * scale) * scale;
}
#endif

__device__ double sqrt(double x) __WAVECC_OP("sqrt");
__device__ double __wavecc_reciprocal_root_seed(double x) __WAVECC_OP("v_rsq_f64");
__device__ inline double rsqrt(double x) {
  const double seed = __wavecc_reciprocal_root_seed(x), error = __fma_rn(-x * seed, seed, 1.0);
  const double root = __fma_rn(seed * error, __fma_rn(error, 0.375, 0.5), seed);
  return __wavecc_is_class(seed, __wavecc_positive_finite) ? root : seed;
}

__WAVECC_FLOAT_OVERLOAD(sqrt)
__WAVECC_FLOAT_OVERLOAD(rsqrt)

namespace std {
using ::sqrt, ::sqrtf;
}
