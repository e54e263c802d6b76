// provides: __dadd_rd __dadd_ru __dadd_rz __ddiv_rd __ddiv_ru __ddiv_rz __dmul_rd __dmul_ru __dmul_rz __double2float_rd
// provides: __double2float_ru __double2float_rz __drcp_rd __drcp_ru __drcp_rz __dsqrt_rd __dsqrt_ru __dsqrt_rz
// provides: __dsub_rd __dsub_ru __dsub_rz __fadd_rd __fadd_ru __fadd_rz __fdiv_rd __fdiv_ru __fdiv_rz __fma_rd __fma_ru
// provides: __fma_rz __fmaf_ieee_rd __fmaf_ieee_ru __fmaf_ieee_rz __fmaf_rd __fmaf_ru __fmaf_rz __fmul_rd __fmul_ru
// provides: __fmul_rz __frcp_rd __frcp_ru __frcp_rz __fsqrt_rd __fsqrt_ru __fsqrt_rz __fsub_rd __fsub_ru __fsub_rz
// provides: __int2float_rd __int2float_ru __int2float_rz __ll2double_rd __ll2double_ru __ll2double_rz __ll2float_rd
// provides: __ll2float_ru __ll2float_rz __uint2float_rd __uint2float_ru __uint2float_rz __ull2double_rd __ull2double_ru
// provides: __ull2double_rz __ull2float_rd __ull2float_ru __ull2float_rz
// Arithmetic and conversions that round towards zero, up or down. Each takes the nearest result, finds on which side
// of it the exact one lies, and steps to the neighbour if that is the wrong side. `mode` is 0, 1 or -1.

// `excess` has the sign of the exact result less `nearest`.
template <class T>
__device__ T __wavecc_redirect(T nearest, double excess, int mode) {
  const int direction = mode != 0 ? mode : signbit(nearest) ? 1 : -1;
  return excess * direction > 0.0 ? nextafter(nearest, (T)(direction * __builtin_inff())) : nearest;
}

__device__ inline float __wavecc_narrow(double x, int mode) {
  const float nearest = (float)x;
  return __wavecc_redirect(nearest, x - (double)nearest, mode);
}

// A number with the sign of x * y + z - result, where `result` is that sum rounded, or zero. Scaling by the product's
// exponent keeps every step exact; an addend too small to scale only matters by its sign.
__device__ inline double __wavecc_excess(double x, double y, double z, double result) {
  if (!isfinite(x) || !isfinite(y) || !isfinite(z) || x == 0.0 || y == 0.0) return 0.0;
  if (isinf(result)) return -result;
  const int exponent = __wavecc_exponent(x) + __wavecc_exponent(y), gap = __wavecc_exponent(z) - exponent;
  const __wavecc_wide product = __wavecc_exact_product(__wavecc_mantissa(x), __wavecc_mantissa(y));
  if (z != 0.0 && gap > 110) return z == result ? product.high : z;
  const __wavecc_wide lower = __wavecc_exact_sum(__wavecc_scale(__wavecc_mantissa(z), max(gap, -120)), product.low);
  const __wavecc_wide upper = __wavecc_exact_sum(product.high, lower.high);
  // Boldo and Muller show that these first two steps are exact.
  return (upper.high - __wavecc_scale(result, -exponent)) + upper.low + lower.low;
}

__device__ inline double __wavecc_directed_fma(double x, double y, double z, int mode) {
  // A sum that cancels exactly is -0 when rounding down, as the negated sum of the negated terms is.
  const double nearest = mode < 0 ? -__fma_rn(-x, y, -z) : __fma_rn(x, y, z);
  return __wavecc_redirect(nearest, __wavecc_excess(x, y, z, nearest), mode);
}

__device__ inline double __wavecc_directed_product(double x, double y, int mode) {
  return __wavecc_directed_fma(x, y, mode < 0 ? 0.0 : -0.0, mode);
}

__device__ inline double __wavecc_directed_quotient(double x, double y, int mode) {
  const double nearest = __ddiv_rn(x, y);
  if (!isfinite(x) || !isfinite(y) || y == 0.0) return nearest;
  const double scaled = __wavecc_scale(nearest, __wavecc_exponent(y) - __wavecc_exponent(x));
  const double residual = __fma_rn(-scaled, __wavecc_mantissa(y), __wavecc_mantissa(x));
  return __wavecc_redirect(nearest, y < 0.0 ? -residual : residual, mode);
}

__device__ inline double __wavecc_directed_root(double x, int mode) {
  const double nearest = sqrt(x), mantissa = __wavecc_mantissa(nearest);
  const double scaled = __wavecc_scale(x, -2 * __wavecc_exponent(nearest));
  return __wavecc_redirect(nearest, __fma_rn(-mantissa, mantissa, scaled), mode);
}

template <class Integer>
__device__ double __wavecc_directed_conversion(Integer x, int mode) {
  const __wavecc_wide sum = __wavecc_exact_sum((double)(x >> 32) * 0x1p32, (double)(unsigned)x);
  return __wavecc_redirect(sum.high, sum.low, mode);
}

// Rounding twice in one direction is the same as rounding once, so the float forms narrow the double ones.
// clang-format off
#define __WAVECC_DIRECTED(suffix, mode)                                                                                 \
  __device__ inline double __fma##suffix(double x, double y, double z) { return __wavecc_directed_fma(x, y, z, mode); } \
  __device__ inline double __dadd##suffix(double x, double y) { return __fma##suffix(x, 1.0, y); }                      \
  __device__ inline double __dsub##suffix(double x, double y) { return __fma##suffix(x, 1.0, -y); }                     \
  __device__ inline double __dmul##suffix(double x, double y) { return __wavecc_directed_product(x, y, mode); }         \
  __device__ inline double __ddiv##suffix(double x, double y) { return __wavecc_directed_quotient(x, y, mode); }        \
  __device__ inline double __drcp##suffix(double x) { return __ddiv##suffix(1.0, x); }                                  \
  __device__ inline double __dsqrt##suffix(double x) { return __wavecc_directed_root(x, mode); }                        \
  __device__ inline double __ll2double##suffix(long long x) { return __wavecc_directed_conversion(x, mode); }           \
  __device__ inline double __ull2double##suffix(unsigned long long x) { return __wavecc_directed_conversion(x, mode); } \
  __device__ inline float __double2float##suffix(double x) { return __wavecc_narrow(x, mode); }                         \
  __device__ inline float __fmaf##suffix(float x, float y, float z) { return __wavecc_narrow(__fma##suffix(x, y, z), mode); } \
  __device__ inline float __fmaf_ieee##suffix(float x, float y, float z) { return __fmaf##suffix(x, y, z); }            \
  __device__ inline float __fadd##suffix(float x, float y) { return __fmaf##suffix(x, 1.0f, y); }                       \
  __device__ inline float __fsub##suffix(float x, float y) { return __fmaf##suffix(x, 1.0f, -y); }                      \
  __device__ inline float __fmul##suffix(float x, float y) { return __wavecc_narrow(__dmul_rn(x, y), mode); }           \
  __device__ inline float __fdiv##suffix(float x, float y) { return __wavecc_narrow(__ddiv_rn(x, y), mode); }           \
  __device__ inline float __frcp##suffix(float x) { return __fdiv##suffix(1.0f, x); }                                   \
  __device__ inline float __fsqrt##suffix(float x) { return __wavecc_narrow(__dsqrt_rn(x), mode); }                     \
  __device__ inline float __int2float##suffix(int x) { return __wavecc_narrow(x, mode); }                               \
  __device__ inline float __uint2float##suffix(unsigned x) { return __wavecc_narrow(x, mode); }                         \
  __device__ inline float __ll2float##suffix(long long x) { return __wavecc_narrow(__ll2double##suffix(x), mode); }     \
  __device__ inline float __ull2float##suffix(unsigned long long x) { return __wavecc_narrow(__ull2double##suffix(x), mode); }
// clang-format on
__WAVECC_DIRECTED(_rz, 0)
__WAVECC_DIRECTED(_ru, 1)
__WAVECC_DIRECTED(_rd, -1)
