// provides: add_const add_const_t add_cv add_cv_t add_lvalue_reference add_lvalue_reference_t add_pointer
// provides: add_pointer_t add_rvalue_reference add_rvalue_reference_t add_volatile add_volatile_t decay decay_t
// provides: remove_all_extents remove_all_extents_t remove_const remove_const_t remove_cv remove_cv_t remove_cvref
// provides: remove_cvref_t remove_extent remove_extent_t remove_pointer remove_pointer_t remove_reference
// provides: remove_reference_t remove_volatile remove_volatile_t
// The traits that add to and take from a type.
namespace std {
// clang-format off
#define __WAVECC_TRANSFORMATION(name, ...)                     \
  template <class T> struct name { using type = __VA_ARGS__; }; \
  template <class T> using name##_t = typename name<T>::type;

template <class T> struct __referable { using lvalue = T&; using rvalue = T&&; };
template <class T> struct __unreferable { using lvalue = T; using rvalue = T; };
template <class T>
using __references = conditional_t<__is_same(const volatile T, const volatile void), __unreferable<T>, __referable<T>>;
template <class T, class Unqualified> struct __pointee { using type = T; };
template <class T, class U> struct __pointee<T, U*> { using type = U; };
template <class T, bool = __is_function(T)> struct __decayed : remove_cv<T> {};
template <class T> struct __decayed<T, true> { using type = T*; };
template <class T> struct __decayed<T[], false> { using type = T*; };
template <class T, size_t N> struct __decayed<T[N], false> { using type = T*; };

__WAVECC_TRANSFORMATION(remove_const, T)
template <class T> struct remove_const<const T> { using type = T; };
__WAVECC_TRANSFORMATION(remove_volatile, T)
template <class T> struct remove_volatile<volatile T> { using type = T; };
__WAVECC_TRANSFORMATION(remove_reference, T)
template <class T> struct remove_reference<T&> { using type = T; };
template <class T> struct remove_reference<T&&> { using type = T; };
__WAVECC_TRANSFORMATION(remove_extent, T)
template <class T> struct remove_extent<T[]> { using type = T; };
template <class T, size_t N> struct remove_extent<T[N]> { using type = T; };
__WAVECC_TRANSFORMATION(remove_all_extents, T)
template <class T> struct remove_all_extents<T[]> : remove_all_extents<T> {};
template <class T, size_t N> struct remove_all_extents<T[N]> : remove_all_extents<T> {};
__WAVECC_TRANSFORMATION(remove_cv, remove_const_t<remove_volatile_t<T>>)
__WAVECC_TRANSFORMATION(remove_cvref, remove_cv_t<remove_reference_t<T>>)
__WAVECC_TRANSFORMATION(remove_pointer, typename __pointee<T, remove_cv_t<T>>::type)
__WAVECC_TRANSFORMATION(add_const, const T)
__WAVECC_TRANSFORMATION(add_volatile, volatile T)
__WAVECC_TRANSFORMATION(add_cv, const volatile T)
__WAVECC_TRANSFORMATION(add_pointer, remove_reference_t<T>*)
__WAVECC_TRANSFORMATION(add_lvalue_reference, typename __references<T>::lvalue)
__WAVECC_TRANSFORMATION(add_rvalue_reference, typename __references<T>::rvalue)
__WAVECC_TRANSFORMATION(decay, typename __decayed<remove_reference_t<T>>::type)
// clang-format on
}  // namespace std
