// provides: cbrt cbrtf rcbrt rcbrtf
// Cube roots: the hardware's logarithm and exponential give a start, which Newton's method finishes.

// |x| = result * 8^third, with a result between 1/8 and 4.
template <class T>
__device__ T __wavecc_split_in_thirds(T x, int& third) {
  third = __wavecc_exponent(x) / 3;
  return __wavecc_scale(abs(x), -3 * third);
}

__device__ inline float cbrtf(float x) {
  int third;
  const float cube = __wavecc_split_in_thirds(x, third), seed = __wavecc_exp2(__wavecc_log2(cube) * 0.333333343f);
  const float square = __fmul_rn(seed, seed),
              residual = fmaf(fmaf(-seed, seed, square), seed, fmaf(-square, seed, cube));
  const float root = __wavecc_scale(fmaf(residual * 0.333333343f, __wavecc_reciprocal(square), seed), third);
  return __wavecc_is_class(x, __wavecc_nonzero_finite) ? copysignf(root, x) : x;
}

__device__ inline __wavecc_wide __wavecc_reciprocal_cube_root(double cube) {
  const double seed = __wavecc_exp2(__wavecc_log2((float)cube) * -0.333333343f);
  const __wavecc_wide near_one = __wavecc_exact_product(seed * seed, seed) * __wavecc_wide{cube, 0.0};
  const double error = __dsub_rn(1.0, near_one.high) - near_one.low;
  return __wavecc_ordered_sum(seed, seed * error * __fma_rn(error, 2.0 / 9, 1.0 / 3));
}

__device__ inline double rcbrt(double x) {
  int third;
  const double root = __wavecc_reciprocal_cube_root(__wavecc_split_in_thirds(x, third)).high;
  return __wavecc_is_class(x, __wavecc_nonzero_finite) ? copysign(__wavecc_scale(root, -third), x) : 1.0 / x;
}

__device__ inline double cbrt(double x) {
  int third;
  const double cube = __wavecc_split_in_thirds(x, third);
  const __wavecc_wide inverse = __wavecc_reciprocal_cube_root(cube);
  const double root = (inverse * inverse * __wavecc_wide{cube, 0.0}).rounded();
  return __wavecc_is_class(x, __wavecc_nonzero_finite) ? copysign(__wavecc_scale(root, third), x) : x;
}

__device__ inline float rcbrtf(float x) { return (float)rcbrt((double)x); }
__WAVECC_FLOAT_OVERLOAD(cbrt)
__WAVECC_FLOAT_OVERLOAD(rcbrt)

namespace std {
using ::cbrt, ::cbrtf;
}
