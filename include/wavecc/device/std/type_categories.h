// provides: alignment_of alignment_of_v extent extent_v is_array is_array_v is_compound is_compound_v is_const
// provides: is_const_v is_fundamental is_fundamental_v is_lvalue_reference is_lvalue_reference_v
// provides: is_member_function_pointer is_member_function_pointer_v is_member_object_pointer
// provides: is_member_object_pointer_v is_member_pointer is_member_pointer_v is_null_pointer is_null_pointer_v
// provides: is_object is_object_v is_pointer is_pointer_v is_reference is_reference_v is_rvalue_reference
// provides: is_rvalue_reference_v is_scalar is_scalar_v is_void is_void_v is_volatile is_volatile_v rank rank_v
// The traits that tell types apart by their form.
namespace std {
// clang-format off
#define __WAVECC_TRAIT(name, ...)                                 \
  template <class T> struct name : bool_constant<__VA_ARGS__> {}; \
  template <class T> inline constexpr bool name##_v = name<T>::value;
#define __WAVECC_FORM_TRAIT(name, form) \
  __WAVECC_TRAIT(name, false)           \
  template <class T> struct name<form> : true_type {};

template <class T> struct __pointer_form { static constexpr bool plain = false, member = false, function = false; };
template <class T> struct __pointer_form<T* const volatile> : __pointer_form<void> { static constexpr bool plain = true; };
template <class T, class Class> struct __pointer_form<T Class::* const volatile> {
  static constexpr bool plain = false, member = true, function = __is_function(T);
};

__WAVECC_FORM_TRAIT(is_const, const T)
__WAVECC_FORM_TRAIT(is_volatile, volatile T)
__WAVECC_FORM_TRAIT(is_lvalue_reference, T&)
__WAVECC_FORM_TRAIT(is_rvalue_reference, T&&)
__WAVECC_FORM_TRAIT(is_array, T[])
template <class T, size_t N> struct is_array<T[N]> : true_type {};
__WAVECC_TRAIT(is_void, __is_same(const volatile T, const volatile void))
__WAVECC_TRAIT(is_null_pointer, __is_same(const volatile T, const volatile decltype(nullptr)))
__WAVECC_TRAIT(is_reference, is_lvalue_reference<T>::value || is_rvalue_reference<T>::value)
__WAVECC_TRAIT(is_pointer, __pointer_form<const volatile T>::plain)
__WAVECC_TRAIT(is_member_pointer, __pointer_form<const volatile T>::member)
__WAVECC_TRAIT(is_member_function_pointer, __pointer_form<const volatile T>::function)
__WAVECC_TRAIT(is_member_object_pointer, is_member_pointer<T>::value && !is_member_function_pointer<T>::value)
__WAVECC_TRAIT(is_fundamental, is_arithmetic<T>::value || is_void<T>::value || is_null_pointer<T>::value)
__WAVECC_TRAIT(is_compound, !is_fundamental<T>::value)
__WAVECC_TRAIT(is_object, !__is_function(T) && !is_reference<T>::value && !is_void<T>::value)
__WAVECC_TRAIT(is_scalar, is_object<T>::value && !is_array<T>::value && !__is_class(T) && !__is_union(T))
// clang-format on

template <class T>
struct rank : integral_constant<size_t, 0> {};
template <class T>
struct rank<T[]> : integral_constant<size_t, rank<T>::value + 1> {};
template <class T, size_t N>
struct rank<T[N]> : integral_constant<size_t, rank<T>::value + 1> {};
template <class T, unsigned = 0>
struct extent : integral_constant<size_t, 0> {};
template <class T, unsigned I>
struct extent<T[], I> : integral_constant<size_t, I == 0 ? 0 : extent<T, I - 1>::value> {};
template <class T, size_t N, unsigned I>
struct extent<T[N], I> : integral_constant<size_t, I == 0 ? N : extent<T, I - 1>::value> {};
template <class T>
struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T>
inline constexpr size_t rank_v = rank<T>::value;
template <class T, unsigned I = 0>
inline constexpr size_t extent_v = extent<T, I>::value;
template <class T>
inline constexpr size_t alignment_of_v = alignof(T);
}  // namespace std
