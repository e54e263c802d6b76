// provides: fdim fdimf frexp frexpf ilogb ilogbf ldexp ldexpf logb logbf modf modff nextafter nextafterf scalbln
// provides: scalblnf scalbn scalbnf
// Taking floating-point numbers apart, and stepping between them.
#define __WAVECC_FLOAT_PARTS(T, suffix)                                                                   \
  __device__ inline T ldexp##suffix(T x, int exponent) { return __wavecc_scale(x, exponent); }            \
  __device__ inline T scalbn##suffix(T x, int exponent) { return __wavecc_scale(x, exponent); }           \
  __device__ inline T scalbln##suffix(T x, long exponent) {                                               \
    return __wavecc_scale(x, (int)max(-4096l, min(exponent, 4096l)));                                     \
  }                                                                                                       \
  __device__ inline T frexp##suffix(T x, int* exponent) {                                                 \
    *exponent = __wavecc_exponent(x);                                                                     \
    return __wavecc_mantissa(x);                                                                          \
  }                                                                                                       \
  __device__ inline T modf##suffix(T x, T* whole) {                                                       \
    *whole = trunc##suffix(x);                                                                            \
    return copysign##suffix(isinf(x) ? 0 : x - *whole, x);                                                \
  }                                                                                                       \
  __device__ inline int ilogb##suffix(T x) {                                                              \
    return isinf(x) ? 0x7fffffff : x == 0 || x != x ? -0x7fffffff - 1 : __wavecc_exponent(x) - 1;         \
  }                                                                                                       \
  __device__ inline T logb##suffix(T x) {                                                                 \
    return x == 0 ? -(T)__builtin_inff() : isfinite(x) ? (T)(__wavecc_exponent(x) - 1) : fabs##suffix(x); \
  }                                                                                                       \
  __device__ inline T fdim##suffix(T x, T y) { return x <= y ? 0 : x - y; }
__WAVECC_FLOAT_PARTS(float, f)
__WAVECC_FLOAT_PARTS(double, )

template <class Bits, class T>
__device__ T __wavecc_step_towards(T x, T y) {
  if (x != x || y != y) return x + y;
  if (x == y) return y;
  if (x == 0) return copysign(__builtin_bit_cast(T, (Bits)1), y);
  return __builtin_bit_cast(T, (Bits)(__builtin_bit_cast(Bits, x) + ((x < y) == (x > 0) ? 1 : -1)));
}
__device__ inline float nextafterf(float x, float y) { return __wavecc_step_towards<int>(x, y); }
__device__ inline double nextafter(double x, double y) { return __wavecc_step_towards<long>(x, y); }

// clang-format off
template <class = void> __device__ float ldexp(float x, int exponent) { return ldexpf(x, exponent); }
template <class = void> __device__ float scalbn(float x, int exponent) { return ldexpf(x, exponent); }
template <class = void> __device__ float scalbln(float x, long exponent) { return scalblnf(x, exponent); }
template <class = void> __device__ float frexp(float x, int* exponent) { return frexpf(x, exponent); }
// clang-format on
__device__ inline float modf(float x, float* whole) { return modff(x, whole); }
__WAVECC_FLOAT_OVERLOAD(logb)
__WAVECC_BINARY_OVERLOADS(fdim)
__WAVECC_BINARY_OVERLOADS(nextafter)

namespace std {
using ::fdim, ::fdimf, ::frexp, ::frexpf, ::ilogb, ::ilogbf, ::ldexp, ::ldexpf, ::logb, ::logbf, ::modf, ::modff;
using ::nextafter, ::nextafterf, ::scalbln, ::scalblnf, ::scalbn, ::scalbnf;
}  // namespace std
