// provides: assignable_from constructible_from convertible_to copy_constructible copyable default_initializable
// provides: derived_from destructible equality_comparable floating_point integral invocable movable move_constructible
// provides: predicate regular regular_invocable same_as semiregular signed_integral totally_ordered unsigned_integral
// The concepts of <concepts>.
namespace std {
#if __cplusplus >= 202002L
template <class T, class U>
concept same_as = __is_same(T, U);
template <class T, class Base>
concept derived_from = __is_base_of(Base, T) && __is_convertible(const volatile T*, const volatile Base*);
template <class From, class To>
concept convertible_to = __is_convertible(From, To);
template <class T>
concept integral = is_integral<T>::value;
template <class T>
concept signed_integral = integral<T> && is_signed<T>::value;
template <class T>
concept unsigned_integral = integral<T> && !is_signed<T>::value;
template <class T>
concept floating_point = is_floating_point<T>::value;

template <class T, class U>
concept assignable_from = is_lvalue_reference<T>::value && __is_assignable(T, U);
template <class T>
concept destructible = __is_destructible(T);
template <class T, class... Arguments>
concept constructible_from = destructible<T> && __is_constructible(T, Arguments...);
template <class T>
concept default_initializable = constructible_from<T>;
template <class T>
concept move_constructible = constructible_from<T, T> && convertible_to<T, T>;
template <class T>
concept copy_constructible = move_constructible<T> && convertible_to<const T&, T>;
template <class T>
concept movable = is_object<T>::value && move_constructible<T> && assignable_from<T&, T>;
template <class T>
concept copyable = copy_constructible<T> && movable<T> && assignable_from<T&, const T&>;
template <class T>
concept semiregular = copyable<T> && default_initializable<T>;

template <class T>
concept equality_comparable = requires(const T& a) {
  bool(a == a);
  bool(a != a);
};
template <class T>
concept totally_ordered = equality_comparable<T> && requires(const T& a) {
  bool(a < a);
  bool(a > a);
  bool(a <= a);
  bool(a >= a);
};
template <class T>
concept regular = semiregular<T> && equality_comparable<T>;

template <class F, class... Arguments>
concept invocable = is_invocable<F, Arguments...>::value;
template <class F, class... Arguments>
concept regular_invocable = invocable<F, Arguments...>;
template <class F, class... Arguments>
concept predicate = is_invocable_r<bool, F, Arguments...>::value;
#endif
}  // namespace std
