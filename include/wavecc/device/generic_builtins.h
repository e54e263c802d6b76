// provides: __builtin_abs __builtin_add_overflow __builtin_clzg __builtin_ctzg __builtin_fpclassify __builtin_isfinite
// provides: __builtin_isgreater __builtin_isgreaterequal __builtin_isinf __builtin_isinf_sign __builtin_isless
// provides: __builtin_islessequal __builtin_islessgreater __builtin_isnan __builtin_isnormal __builtin_isunordered
// provides: __builtin_labs __builtin_llabs __builtin_mul_overflow __builtin_popcountg __builtin_signbit
// provides: __builtin_sub_overflow
// The builtins that GCC defines for operands of any arithmetic type.
constexpr int __builtin_abs(int x) { return x < 0 ? 0u - x : x; }
constexpr long __builtin_labs(long x) { return x < 0 ? 0ul - x : x; }
constexpr long long __builtin_llabs(long long x) { return __builtin_labs(x); }

constexpr bool __wavecc_is_infinite(float x) { return fabsf(x) == __builtin_inff(); }
constexpr bool __wavecc_is_infinite(double x) { return fabs(x) == __builtin_inf(); }
constexpr bool __wavecc_is_finite(float x) { return fabsf(x) < __builtin_inff(); }
constexpr bool __wavecc_is_finite(double x) { return fabs(x) < __builtin_inf(); }
constexpr bool __wavecc_is_normal(float x) { return fabsf(x) >= 0x1p-126f && __wavecc_is_finite(x); }
constexpr bool __wavecc_is_normal(double x) { return fabs(x) >= 0x1p-1022 && __wavecc_is_finite(x); }
constexpr bool __wavecc_has_sign(float x) { return __builtin_bit_cast(int, x) < 0; }
constexpr bool __wavecc_has_sign(double x) { return __builtin_bit_cast(long, x) < 0; }

// clang-format off
template <class T> constexpr int __builtin_isnan(T x) { return x != x; }
template <class T> constexpr int __builtin_isinf(T x) { return __wavecc_is_infinite(x); }
template <class T> constexpr int __builtin_isfinite(T x) { return __wavecc_is_finite(x); }
template <class T> constexpr int __builtin_isnormal(T x) { return __wavecc_is_normal(x); }
template <class T> constexpr int __builtin_signbit(T x) { return __wavecc_has_sign(x); }
template <class T> constexpr int __builtin_isinf_sign(T x) { return !__wavecc_is_infinite(x) ? 0 : x < 0 ? -1 : 1; }
template <class X, class Y> constexpr int __builtin_isgreater(X x, Y y) { return x > y; }
template <class X, class Y> constexpr int __builtin_isgreaterequal(X x, Y y) { return x >= y; }
template <class X, class Y> constexpr int __builtin_isless(X x, Y y) { return x < y; }
template <class X, class Y> constexpr int __builtin_islessequal(X x, Y y) { return x <= y; }
template <class X, class Y> constexpr int __builtin_islessgreater(X x, Y y) { return x < y || x > y; }
template <class X, class Y> constexpr int __builtin_isunordered(X x, Y y) { return x != x || y != y; }
// clang-format on

template <class T>
constexpr int __builtin_fpclassify(int if_nan, int if_infinite, int if_normal, int if_subnormal, int if_zero, T x) {
  if (x != x) return if_nan;
  if (__wavecc_is_infinite(x)) return if_infinite;
  return x == 0 ? if_zero : __wavecc_is_normal(x) ? if_normal : if_subnormal;
}

// An exact result of operands of up to 64 bits, as a sign and a magnitude, is stored. True if it did not fit.
template <class R>
constexpr bool __wavecc_store_exact(bool is_negative, unsigned __int128 magnitude, R* result) {
  static_assert(sizeof(R) <= 8, "overflow builtins take integers of up to 64 bits in device code");
  *result = (R)(is_negative ? 0 - magnitude : magnitude);
  const __int128 stored = *result;
  return (stored < 0 ? -stored : stored) != magnitude || (stored < 0) != (is_negative && magnitude != 0);
}
template <class T>
constexpr __int128 __wavecc_widened(T x) {
  static_assert(sizeof(T) <= 8, "overflow builtins take integers of up to 64 bits in device code");
  return x;
}
template <class X, class Y, class R>
constexpr bool __builtin_add_overflow(X x, Y y, R* result) {
  const __int128 sum = __wavecc_widened(x) + __wavecc_widened(y);
  return __wavecc_store_exact(sum < 0, sum < 0 ? -sum : sum, result);
}
template <class X, class Y, class R>
constexpr bool __builtin_sub_overflow(X x, Y y, R* result) {
  const __int128 difference = __wavecc_widened(x) - __wavecc_widened(y);
  return __wavecc_store_exact(difference < 0, difference < 0 ? -difference : difference, result);
}
template <class X, class Y, class R>
constexpr bool __builtin_mul_overflow(X x, Y y, R* result) {
  const __int128 a = __wavecc_widened(x), b = __wavecc_widened(y);
  return __wavecc_store_exact((a < 0) != (b < 0), (unsigned __int128)(a < 0 ? -a : a) * (b < 0 ? -b : b), result);
}

// For unsigned integers of any width. The second argument is the result for zero.
template <class T>
constexpr int __builtin_popcountg(T x) {
  return __builtin_popcountl(x) + __builtin_popcountl((unsigned __int128)x >> 64);
}
template <class T>
constexpr int __builtin_clzg(T x, int for_zero = 8 * sizeof(T)) {
  const unsigned long high = (unsigned __int128)x >> 64;
  return x == 0 ? for_zero : (high != 0 ? __builtin_clzl(high) : 64 + __builtin_clzl(x)) - (128 - 8 * sizeof(T));
}
template <class T>
constexpr int __builtin_ctzg(T x, int for_zero = 8 * sizeof(T)) {
  const unsigned long low = x;
  return x == 0 ? for_zero : low != 0 ? __builtin_ctzl(low) : 64 + __builtin_ctzl((unsigned __int128)x >> 64);
}
