// provides: has_virtual_destructor has_virtual_destructor_v is_abstract is_abstract_v is_aggregate is_aggregate_v
// provides: is_base_of is_base_of_v is_class is_class_v is_convertible is_convertible_v is_empty is_empty_v is_enum
// provides: is_enum_v is_final is_final_v is_function is_function_v is_literal_type is_literal_type_v is_pod is_pod_v
// provides: is_polymorphic is_polymorphic_v is_standard_layout is_standard_layout_v is_trivial is_trivial_v
// provides: is_trivially_copyable is_trivially_copyable_v is_union is_union_v
// The traits that only the compiler can answer.
namespace std {
// clang-format off
#define __WAVECC_COMPILER_TRAIT(name)                            \
  template <class T> struct name : bool_constant<__##name(T)> {}; \
  template <class T> inline constexpr bool name##_v = __##name(T);
__WAVECC_COMPILER_TRAIT(is_class)
__WAVECC_COMPILER_TRAIT(is_union)
__WAVECC_COMPILER_TRAIT(is_enum)
__WAVECC_COMPILER_TRAIT(is_function)
__WAVECC_COMPILER_TRAIT(is_empty)
__WAVECC_COMPILER_TRAIT(is_polymorphic)
__WAVECC_COMPILER_TRAIT(is_abstract)
__WAVECC_COMPILER_TRAIT(is_final)
__WAVECC_COMPILER_TRAIT(is_aggregate)
__WAVECC_COMPILER_TRAIT(is_pod)
__WAVECC_COMPILER_TRAIT(is_trivial)
__WAVECC_COMPILER_TRAIT(is_standard_layout)
__WAVECC_COMPILER_TRAIT(is_literal_type)
__WAVECC_COMPILER_TRAIT(is_trivially_copyable)
__WAVECC_COMPILER_TRAIT(has_virtual_destructor)
// clang-format on

template <class Base, class T>
struct is_base_of : bool_constant<__is_base_of(Base, T)> {};
template <class Base, class T>
inline constexpr bool is_base_of_v = __is_base_of(Base, T);
template <class From, class To>
struct is_convertible : bool_constant<__is_convertible(From, To)> {};
template <class From, class To>
inline constexpr bool is_convertible_v = __is_convertible(From, To);
}  // namespace std
