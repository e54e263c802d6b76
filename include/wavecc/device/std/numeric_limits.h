// provides: denorm_absent denorm_present float_denorm_style float_round_style numeric_limits round_to_nearest
// provides: round_toward_zero
// std::numeric_limits. A long double is a double in device code.
namespace std {
enum float_round_style {
  round_indeterminate = -1,
  round_toward_zero,
  round_to_nearest,
  round_toward_infinity,
  round_toward_neg_infinity
};
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

// A type that is no number has 0 digits. The logarithms are by 0.30103, which is close enough to log10(2).
template <class T, int Digits, bool IsSigned, int MaxExponent>
struct __limits {
  static constexpr bool is_specialized = Digits != 0;
  static constexpr bool is_bounded = is_specialized;
  static constexpr bool is_signed = IsSigned;
  static constexpr bool is_iec559 = MaxExponent != 0;
  static constexpr bool is_integer = is_specialized && !is_iec559;
  static constexpr bool is_exact = is_integer;
  static constexpr bool is_modulo = is_integer && !IsSigned && Digits > 1;
  static constexpr bool has_infinity = is_iec559, has_quiet_NaN = is_iec559, has_signaling_NaN = is_iec559;
  static constexpr bool has_denorm_loss = false, tinyness_before = false, traps = is_integer;
  static constexpr float_denorm_style has_denorm = is_iec559 ? denorm_present : denorm_absent;
  static constexpr float_round_style round_style = is_iec559 ? round_to_nearest : round_toward_zero;
  static constexpr int radix = is_specialized ? 2 : 0;
  static constexpr int digits = Digits;
  static constexpr int digits10 = (Digits - is_iec559) * 30103 / 100000;
  static constexpr int max_digits10 = is_iec559 ? 2 + Digits * 30103 / 100000 : 0;
  static constexpr int max_exponent = MaxExponent;
  static constexpr int max_exponent10 = MaxExponent * 30103 / 100000;
  static constexpr int min_exponent = is_iec559 ? 3 - MaxExponent : 0;
  static constexpr int min_exponent10 = is_iec559 ? 1 - max_exponent10 : 0;

  static constexpr T min() noexcept { return T(); }
  static constexpr T max() noexcept { return T(); }
  static constexpr T lowest() noexcept { return T(); }
  static constexpr T epsilon() noexcept { return T(); }
  static constexpr T round_error() noexcept { return T(); }
  static constexpr T denorm_min() noexcept { return T(); }
  static constexpr T infinity() noexcept { return T(); }
  static constexpr T quiet_NaN() noexcept { return T(); }
  static constexpr T signaling_NaN() noexcept { return T(); }
};

template <class T, bool IsSigned = (T(-1) < T(0)), int Digits = __is_same(T, bool) ? 1 : sizeof(T) * 8 - IsSigned>
struct __integer_limits : __limits<T, Digits, IsSigned, 0> {
  static constexpr T __largest = T(((T(1) << (Digits - 1)) - 1) * 2 + 1);
  static constexpr T max() noexcept { return __largest; }
  static constexpr T min() noexcept { return IsSigned ? T(-__largest - 1) : T(0); }
  static constexpr T lowest() noexcept { return min(); }
};

template <class T, class Bits, int Digits, int MaxExponent>
struct __floating_limits : __limits<T, Digits, true, MaxExponent> {
  static constexpr Bits __unit = Bits(1) << (Digits - 1);  // of the exponent field
  static constexpr Bits __infinite = (2 * MaxExponent - 1) * __unit;
  template <Bits Pattern>
  static constexpr T __value = __builtin_bit_cast(T, Pattern);

  static constexpr T min() noexcept { return __value<__unit>; }
  static constexpr T max() noexcept { return __value<__infinite - 1>; }
  static constexpr T lowest() noexcept { return -max(); }
  static constexpr T epsilon() noexcept { return T(1) / __unit; }
  static constexpr T round_error() noexcept { return T(0.5); }
  static constexpr T denorm_min() noexcept { return __value<1>; }
  static constexpr T infinity() noexcept { return __value<__infinite>; }
  static constexpr T quiet_NaN() noexcept { return __value<__infinite + __unit / 2>; }
  static constexpr T signaling_NaN() noexcept { return __value<__infinite + __unit / 4>; }
};

template <class T>
struct numeric_limits
    : conditional_t<is_integral<T>::value, __integer_limits<conditional_t<is_integral<T>::value, T, int>>,
                    __limits<T, 0, false, 0>> {};
template <class T>
struct numeric_limits<const T> : numeric_limits<T> {};
template <class T>
struct numeric_limits<volatile T> : numeric_limits<T> {};
template <class T>
struct numeric_limits<const volatile T> : numeric_limits<T> {};
template <>
struct numeric_limits<float> : __floating_limits<float, unsigned, 24, 128> {};
template <>
struct numeric_limits<double> : __floating_limits<double, unsigned long, 53, 1024> {};
template <>
struct numeric_limits<long double> : numeric_limits<double> {};
}  // namespace std
