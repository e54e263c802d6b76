// provides: __wavecc_acosh __wavecc_asinh __wavecc_atanh acoshf asinhf atanhf coshf sinhf tanhf
// Hyperbolic functions of floats, and their inverses.
__device__ inline float tanhf(float x) {
  const float square = x * x;
  float series = fmaf(square, -0.00570499524f, 0.0206390936f);
  series = fmaf(square, series, -0.0537397191f);
  series = fmaf(square, series, 0.133314416f);
  series = fmaf(square, series, -0.333332807f);
  const float small = fmaf(fabsf(x), square * series, fabsf(x));
  const float large = fmaf(__wavecc_reciprocal(__wavecc_exp2(fabsf(x) * 2.88539004f) + 1.0f), -2.0f, 1.0f);
  return __wavecc_select_bits(0x7fffffff, fabsf(x) < 0.625f ? small : large, x);
}

__device__ inline float __wavecc_half_exp(float x) {
  return __wavecc_exp2_of_product(x, 1.44269502f, 1.92596303e-08f, -1);
}

__device__ inline float coshf(float x) {
  const float half = __wavecc_half_exp(fabsf(x));
  return fmaf(__wavecc_reciprocal(half), 0.25f, half);
}

__device__ inline float sinhf(float x) {
  const float square = x * x, half = __wavecc_half_exp(fabsf(x));
  const float series = fmaf(square, fmaf(square, 0.000203721924f, 0.00833028369f), 0.166667163f);
  const float small = fmaf(x, square * series, x), large = copysignf(fmaf(__wavecc_reciprocal(half), -0.25f, half), x);
  return square < 1.0f ? small : large;
}

// The inverses are logarithms. Where a square would overflow, or one is lost beside it, they are log(2 x).
template <class T>
__device__ T __wavecc_asinh(T x) {
  const T size = abs(x);
  const bool is_huge = size > 0x1p28f;
  const T result = log1p(is_huge ? size - 1 : fma(size, size / (1 + sqrt(fma(size, size, (T)1))), size));
  return copysign(is_huge ? result + (T)0.6931471805599453 : result, x);
}
template <class T>
__device__ T __wavecc_acosh(T x) {
  const T offset = x - 1;
  const bool is_huge = x > 0x1p28f;
  const T result = log1p(is_huge ? offset : offset + sqrt(fma(offset, x, offset)));
  return x < 1 ? (T)__builtin_nanf("") : is_huge ? result + (T)0.6931471805599453 : result;
}
template <class T>
__device__ T __wavecc_atanh(T x) {
  const T size = abs(x), twice = size + size;
  const T argument = size < 0.5f ? fma(twice, size / (1 - size), twice) : twice / (1 - size);
  return copysign(log1p(argument) * (T)0.5, x);
}
__device__ inline float asinhf(float x) { return __wavecc_asinh(x); }
__device__ inline float acoshf(float x) { return __wavecc_acosh(x); }
__device__ inline float atanhf(float x) { return __wavecc_atanh(x); }

namespace std {
using ::acoshf, ::asinhf, ::atanhf, ::coshf, ::sinhf, ::tanhf;
}
