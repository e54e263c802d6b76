// provides: hypot hypotf norm norm3d norm3df norm4d norm4df normf rhypot rhypotf rnorm rnorm3d rnorm3df rnorm4d
// provides: rnorm4df rnormf
// Euclidean lengths and their reciprocals, scaled so that no square overflows or vanishes.
template <class T>
__device__ T __wavecc_hypotenuse(T x, T y) {
  const T longer = fmax(abs(x), abs(y));
  const int exponent = __wavecc_exponent(longer);
  const T first = __wavecc_scale(x, -exponent), second = __wavecc_scale(y, -exponent);
  const T length = __wavecc_scale(sqrt(fma(first, first, second * second)), exponent);
  return isinf(longer) ? longer : length;
}

template <class T>
__device__ double __wavecc_length(int count, const T* values, bool is_reciprocal) {
  double longest = 0.0;
  for (int index = 0; index < count; ++index) longest = fmax(longest, fabs((double)values[index]));
  const int exponent = __wavecc_exponent(longest);
  __wavecc_wide sum = {0.0, 0.0};
  for (int index = 0; index < count; ++index) {
    const double scaled = __wavecc_scale((double)values[index], -exponent);
    sum = sum + __wavecc_exact_product(scaled, scaled);
  }
  if (isinf(longest) || sum.high == 0.0) return is_reciprocal ? 1.0 / longest : longest;
  const double root = sqrt(sum.high), root_low = (__fma_rn(-root, root, sum.high) + sum.low) / (root + root);
  if (!is_reciprocal) return __wavecc_scale(root + root_low, exponent);
  return __wavecc_scale((__wavecc_wide{1.0, 0.0} / __wavecc_wide{root, root_low}).rounded(), -exponent);
}

#define __WAVECC_NORMS(T, prefix, suffix, is_reciprocal)                 \
  __device__ inline T prefix##norm##suffix(int count, const T* values) { \
    return (T)__wavecc_length(count, values, is_reciprocal);             \
  }                                                                      \
  __device__ inline T prefix##norm4d##suffix(T x, T y, T z, T w) {       \
    const T values[] = {x, y, z, w};                                     \
    return (T)__wavecc_length(4, values, is_reciprocal);                 \
  }                                                                      \
  __device__ inline T prefix##norm3d##suffix(T x, T y, T z) { return prefix##norm4d##suffix(x, y, z, 0); }
__WAVECC_NORMS(float, , f, false)
__WAVECC_NORMS(float, r, f, true)
__WAVECC_NORMS(double, , , false)
__WAVECC_NORMS(double, r, , true)

__device__ inline float hypotf(float x, float y) { return __wavecc_hypotenuse(x, y); }
__device__ inline double hypot(double x, double y) { return __wavecc_hypotenuse(x, y); }
__device__ inline float rhypotf(float x, float y) { return rnorm3df(x, y, 0); }
__device__ inline double rhypot(double x, double y) { return rnorm3d(x, y, 0); }
__WAVECC_BINARY_OVERLOADS(hypot)

namespace std {
using ::hypot, ::hypotf;
}
