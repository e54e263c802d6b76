// provides: __finite __finitef __isinf __isinff __isnan __isnanf __signbit __signbitf copysign copysignf fpclassify
// provides: isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isunordered signbit
// Signs, and the kinds of floating-point values.
__device__ inline float copysignf(float x, float y) { return __wavecc_select_bits(0x7fffffff, x, y); }
__device__ inline double copysign(double x, double y) {
  const float high = copysignf(__int_as_float(__double2hiint(x)), __int_as_float(__double2hiint(y)));
  return __hiloint2double(__float_as_int(high), __double2loint(x));
}
__WAVECC_BINARY_OVERLOADS(copysign)

// The float overloads are templates for the reason that the prelude gives.
#define __WAVECC_CLASSIFIER(T, name, of_float, of_double)  \
  __device__ inline T name(double x) { return of_double; } \
  template <class = void>                                  \
  __device__ T name(float x) {                             \
    return of_float;                                       \
  }
__WAVECC_CLASSIFIER(bool, isnan, x != x, x != x)
__WAVECC_CLASSIFIER(bool, isinf, fabsf(x) == __builtin_inff(), fabs(x) == __builtin_inf())
__WAVECC_CLASSIFIER(bool, isfinite, fabsf(x) < __builtin_inff(), fabs(x) < __builtin_inf())
__WAVECC_CLASSIFIER(bool, isnormal, __wavecc_is_class(x, __wavecc_normal), __wavecc_is_class(x, __wavecc_normal))
__WAVECC_CLASSIFIER(bool, signbit, __float_as_int(x) < 0, __double2hiint(x) < 0)
__WAVECC_CLASSIFIER(int, fpclassify, __wavecc_classify(x), __wavecc_classify(x))

// The values of math.h's FP_ macros.
template <class T>
__device__ int __wavecc_classify(T x) {
  return isnan(x) ? 0 : isinf(x) ? 1 : x == 0 ? 2 : isnormal(x) ? 4 : 3;
}

__device__ inline int __isnanf(float x) { return isnan(x); }
__device__ inline int __isinff(float x) { return isinf(x); }
__device__ inline int __finitef(float x) { return isfinite(x); }
__device__ inline int __signbitf(float x) { return signbit(x); }
__device__ inline int __isnan(double x) { return isnan(x); }
__device__ inline int __isinf(double x) { return isinf(x); }
__device__ inline int __signbit(double x) { return signbit(x); }
__device__ inline int __finite(double x) { return isfinite(x); }

__device__ inline bool isgreater(double x, double y) { return x > y; }
__device__ inline bool isgreaterequal(double x, double y) { return x >= y; }
__device__ inline bool isless(double x, double y) { return x < y; }
__device__ inline bool islessequal(double x, double y) { return x <= y; }
__device__ inline bool islessgreater(double x, double y) { return x < y || x > y; }
__device__ inline bool isunordered(double x, double y) { return x != x || y != y; }

namespace std {
using ::copysign, ::copysignf, ::fpclassify, ::isfinite, ::isinf, ::isnan, ::isnormal, ::signbit;
using ::isgreater, ::isgreaterequal, ::isless, ::islessequal, ::islessgreater, ::isunordered;
}  // namespace std
