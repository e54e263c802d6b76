// provides: __is_one_of is_arithmetic is_arithmetic_v is_floating_point is_floating_point_v is_integral is_integral_v
// provides: is_signed is_signed_v is_unsigned is_unsigned_v
// Which types are numbers.
namespace std {
template <class T, class... Types>
inline constexpr bool __is_one_of = (__is_same(const volatile T, const volatile Types) || ...);

#if __cplusplus > 201703L
using __char8 = char8_t;
#else
using __char8 = char;
#endif

template <class T>
struct is_integral : bool_constant<__is_one_of<T, int, unsigned, long, unsigned long, long long, unsigned long long,
                                               short, unsigned short, char, signed char, unsigned char, bool, wchar_t,
                                               __char8, char16_t, char32_t, __int128, unsigned __int128>> {};
template <class T>
struct is_floating_point : bool_constant<__is_one_of<T, float, double, long double>> {};
template <class T>
struct is_arithmetic : bool_constant<is_integral<T>::value || is_floating_point<T>::value> {};
template <class T, bool = is_arithmetic<T>::value>
struct __has_sign : false_type {};
template <class T>
struct __has_sign<T, true> : bool_constant<(T(-1) < T(0))> {};
template <class T>
struct is_signed : bool_constant<__has_sign<T>::value> {};
template <class T>
struct is_unsigned : bool_constant<is_arithmetic<T>::value && !is_signed<T>::value> {};

template <class T>
inline constexpr bool is_integral_v = is_integral<T>::value;
template <class T>
inline constexpr bool is_floating_point_v = is_floating_point<T>::value;
template <class T>
inline constexpr bool is_arithmetic_v = is_arithmetic<T>::value;
template <class T>
inline constexpr bool is_signed_v = is_signed<T>::value;
template <class T>
inline constexpr bool is_unsigned_v = is_unsigned<T>::value;
}  // namespace std
