// provides: acos acosf asin asinf atan atan2 atan2f atanf
// Arc sines and arc tangents. Each precision has its polynomials, and they share the reductions.
__device__ inline float __wavecc_small_atan(float x) {
  const float square = x * x;
  float series = fmaf(square, 0.00292075193f, -0.0163681656f);
  series = fmaf(square, series, 0.0432122461f);
  series = fmaf(square, series, -0.0755224675f);
  series = fmaf(square, series, 0.106660195f);
  series = fmaf(square, series, -0.142110586f);
  series = fmaf(square, series, 0.199937731f);
  series = fmaf(square, series, -0.333331525f);
  return fmaf(x, square * series, x);
}

__device__ inline double __wavecc_small_atan(double x) {
  static const double coefficients[] = {
      1.3225385443310283e-05, -0.00015216398984846928, 0.0008313364323446898, -0.002884960277552196,
      0.007196585619933682,   -0.013900678490155048,   0.02198498152828919,   -0.029903965187292478,
      0.03664197994756065,    -0.04219182442440377,    0.04722323590343357,   -0.05253518972404498,
      0.05880527912862066,    -0.0666640407490961,     0.07692279841536577,   -0.09090907003196527,
      0.11111111007038689,    -0.1428571428257558,     0.1999999999995147,    -0.3333333333333307};
  return __fma_rn(x, x * x * __wavecc_polynomial(x * x, coefficients), x);
}

__device__ inline float __wavecc_small_asin(float x, float square) {
  float series = fmaf(square, 0.0481451787f, 0.00616747839f);
  series = fmaf(square, series, 0.034195926f);
  series = fmaf(square, series, 0.0442052521f);
  series = fmaf(square, series, 0.0750226825f);
  series = fmaf(square, series, 0.166666284f);
  return fmaf(x, square * series, x);
}

__device__ inline double __wavecc_small_asin(double x, double square) {
  static const double coefficients[] = {0.031912104211532843, -0.01622401162272499, 0.019528111614508598,
                                        0.006528031421625606, 0.012169198623337327, 0.01388523746453145,
                                        0.017359704557122324, 0.022371758064592788, 0.030381959136343166,
                                        0.044642856828344825, 0.07500000000336991,  0.16666666666665408};
  return __fma_rn(x, square * __wavecc_polynomial(square, coefficients), x);
}

// count * pi/2 - angle. The two factors are chosen so that their exact product is pi/2 to far more than one word.
__device__ inline float __wavecc_right_angles_less(float count, float angle) {
  return fmaf(count * 1.63083279f, 0.963186622f, -angle);
}
__device__ inline double __wavecc_right_angles_less(double count, double angle) {
  return __fma_rn(count * 1.0007590764141026, 1.5696048767534927, -angle);
}

// asin(|x|) up to a half, and beyond it acos(|x|), by the half-angle formula.
template <class T>
__device__ T __wavecc_folded_asin(T x, bool& is_folded) {
  is_folded = abs(x) > 0.5f;
  const T square = is_folded ? fma(abs(x), (T)-0.5, (T)0.5) : x * x;
  const T angle = __wavecc_small_asin(is_folded ? sqrt(square) : abs(x), square);
  return is_folded ? angle + angle : angle;
}

template <class T>
__device__ T __wavecc_asin(T x) {
  bool is_folded;
  const T angle = __wavecc_folded_asin(x, is_folded);
  return copysign(is_folded ? __wavecc_right_angles_less((T)1, angle) : angle, x);
}

template <class T>
__device__ T __wavecc_acos(T x) {
  bool is_folded;
  const T angle = __wavecc_folded_asin(x, is_folded);
  if (!is_folded) return __wavecc_right_angles_less((T)1, copysign(angle, x));
  return x < 0 ? __wavecc_right_angles_less((T)2, angle) : angle;
}

template <class T>
__device__ T __wavecc_atan(T x) {
  const bool is_steep = abs(x) > 1;
  const T angle = __wavecc_small_atan(is_steep ? 1 / abs(x) : abs(x));
  return copysign(is_steep ? __wavecc_right_angles_less((T)1, angle) : angle, x);
}

template <class T>
__device__ T __wavecc_atan2(T y, T x) {
  const bool is_steep = abs(y) > abs(x);
  const T shorter = is_steep ? abs(x) : abs(y), longer = is_steep ? abs(y) : abs(x);
  T angle = __wavecc_small_atan(shorter == longer ? (T)(longer != 0) : shorter / longer);
  if (is_steep) {
    angle = __wavecc_right_angles_less((T)1, copysign(angle, x));
  } else if (signbit(x)) {
    angle = __wavecc_right_angles_less((T)2, angle);
  }
  return copysign(angle, y);
}

__device__ inline float asinf(float x) { return __wavecc_asin(x); }
__device__ inline float acosf(float x) { return __wavecc_acos(x); }
__device__ inline float atanf(float x) { return __wavecc_atan(x); }
__device__ inline float atan2f(float y, float x) { return __wavecc_atan2(y, x); }
__device__ inline double asin(double x) { return __wavecc_asin(x); }
__device__ inline double acos(double x) { return __wavecc_acos(x); }
__device__ inline double atan(double x) { return __wavecc_atan(x); }
__device__ inline double atan2(double y, double x) { return __wavecc_atan2(y, x); }
__WAVECC_FLOAT_OVERLOAD(asin)
__WAVECC_FLOAT_OVERLOAD(acos)
__WAVECC_FLOAT_OVERLOAD(atan)
__WAVECC_BINARY_OVERLOADS(atan2)

namespace std {
using ::acos, ::acosf, ::asin, ::asinf, ::atan, ::atan2, ::atan2f, ::atanf;
}
