// provides: invoke invoke_result invoke_result_t is_invocable is_invocable_r is_invocable_r_v is_invocable_v result_of
// provides: result_of_t
// Calling anything that can be called.
namespace std {
template <class Class, class Object>
inline constexpr bool __is_object_of = __is_same(Class, Object) || __is_base_of(Class, Object);
template <class Class, class Object, enable_if_t<__is_object_of<Class, remove_cvref_t<Object>>, int> = 0>
constexpr Object&& __object_of(Object&& object) {
  return static_cast<Object&&>(object);
}
template <class Class, class Pointer, enable_if_t<!__is_object_of<Class, remove_cvref_t<Pointer>>, long> = 0>
constexpr auto __object_of(Pointer&& pointer) -> decltype(*pointer) {
  return *pointer;
}

template <class F, class... Arguments>
constexpr auto invoke(F&& f, Arguments&&... arguments)
    -> decltype(static_cast<F&&>(f)(static_cast<Arguments&&>(arguments)...)) {
  return static_cast<F&&>(f)(static_cast<Arguments&&>(arguments)...);
}
template <class Member, class Class, class Object, class... Arguments>
constexpr auto invoke(Member Class::* member, Object&& object, Arguments&&... arguments)
    -> decltype((std::__object_of<Class>(static_cast<Object&&>(object)).*
                 member)(static_cast<Arguments&&>(arguments)...)) {
  return (std::__object_of<Class>(static_cast<Object&&>(object)).*member)(static_cast<Arguments&&>(arguments)...);
}
template <class Member, class Class, class Object, enable_if_t<!__is_function(Member), int> = 0>
constexpr auto invoke(Member Class::* member, Object&& object)
    -> decltype((std::__object_of<Class>(static_cast<Object&&>(object)).*member)) {
  return std::__object_of<Class>(static_cast<Object&&>(object)).*member;
}

template <class Void, class... Types>
struct __invocation {};
template <class... Types>
struct __invocation<void_t<decltype(std::invoke(std::declval<Types>()...))>, Types...> {
  using type = decltype(std::invoke(std::declval<Types>()...));
};
template <class F, class... Arguments>
struct invoke_result : __invocation<void, F, Arguments...> {};
template <class F, class... Arguments>
using invoke_result_t = typename invoke_result<F, Arguments...>::type;
template <class>
struct result_of;
template <class F, class... Arguments>
struct result_of<F(Arguments...)> : invoke_result<F, Arguments...> {};
template <class Call>
using result_of_t = typename result_of<Call>::type;

template <class Result, class Invocation, class = void>
struct __gives : false_type {};
template <class Result, class Invocation>
struct __gives<Result, Invocation, void_t<typename Invocation::type>>
    : bool_constant<is_void<Result>::value || __is_convertible(typename Invocation::type, Result)> {};
template <class Result, class F, class... Arguments>
struct is_invocable_r : __gives<Result, invoke_result<F, Arguments...>> {};
template <class F, class... Arguments>
struct is_invocable : is_invocable_r<void, F, Arguments...> {};
template <class Result, class... Types>
inline constexpr bool is_invocable_r_v = is_invocable_r<Result, Types...>::value;
template <class... Types>
inline constexpr bool is_invocable_v = is_invocable<Types...>::value;
}  // namespace std
