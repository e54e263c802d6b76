// provides: is_assignable is_assignable_v is_constructible is_constructible_v is_copy_assignable is_copy_assignable_v
// provides: is_copy_constructible is_copy_constructible_v is_default_constructible is_default_constructible_v
// provides: is_destructible is_destructible_v is_move_assignable is_move_assignable_v is_move_constructible
// provides: is_move_constructible_v is_nothrow_assignable is_nothrow_assignable_v is_nothrow_constructible
// provides: is_nothrow_constructible_v is_nothrow_copy_assignable is_nothrow_copy_assignable_v
// provides: is_nothrow_copy_constructible is_nothrow_copy_constructible_v is_nothrow_default_constructible
// provides: is_nothrow_default_constructible_v is_nothrow_destructible is_nothrow_destructible_v
// provides: is_nothrow_move_assignable is_nothrow_move_assignable_v is_nothrow_move_constructible
// provides: is_nothrow_move_constructible_v is_trivially_assignable is_trivially_assignable_v
// provides: is_trivially_constructible is_trivially_constructible_v is_trivially_copy_assignable
// provides: is_trivially_copy_assignable_v is_trivially_copy_constructible is_trivially_copy_constructible_v
// provides: is_trivially_default_constructible is_trivially_default_constructible_v is_trivially_destructible
// provides: is_trivially_destructible_v is_trivially_move_assignable is_trivially_move_assignable_v
// provides: is_trivially_move_constructible is_trivially_move_constructible_v
// Whether a type can be made, assigned and destroyed.
namespace std {
// clang-format off
#define __WAVECC_OPERATION_TRAIT(name, ...)                       \
  template <class T> struct name : bool_constant<__VA_ARGS__> {}; \
  template <class T> inline constexpr bool name##_v = __VA_ARGS__;
#define __WAVECC_OPERATION_TRAITS(is, destructible_builtin) \
  template <class T, class... Arguments> struct is##_constructible \
      : bool_constant<__##is##_constructible(T, Arguments...)> {}; \
  template <class T, class... Arguments> \
  inline constexpr bool is##_constructible_v = __##is##_constructible(T, Arguments...); \
  template <class T, class U> struct is##_assignable : bool_constant<__##is##_assignable(T, U)> {}; \
  template <class T, class U> inline constexpr bool is##_assignable_v = __##is##_assignable(T, U); \
  __WAVECC_OPERATION_TRAIT(is##_default_constructible, __##is##_constructible(T)) \
  __WAVECC_OPERATION_TRAIT(is##_copy_constructible, __##is##_constructible(T, add_lvalue_reference_t<const T>)) \
  __WAVECC_OPERATION_TRAIT(is##_move_constructible, __##is##_constructible(T, add_rvalue_reference_t<T>)) \
  __WAVECC_OPERATION_TRAIT(is##_copy_assignable, \
                           __##is##_assignable(add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>)) \
  __WAVECC_OPERATION_TRAIT(is##_move_assignable, \
                           __##is##_assignable(add_lvalue_reference_t<T>, add_rvalue_reference_t<T>)) \
  __WAVECC_OPERATION_TRAIT(is##_destructible, destructible_builtin(T))
__WAVECC_OPERATION_TRAITS(is, __is_destructible)
__WAVECC_OPERATION_TRAITS(is_trivially, __is_trivially_destructible)
__WAVECC_OPERATION_TRAITS(is_nothrow, __is_nothrow_destructible)
// clang-format on
}  // namespace std
