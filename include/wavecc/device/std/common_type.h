// provides: common_type common_type_t
// std::common_type.
namespace std {
template <class T, class U, class = void>
struct __common_of_two {};
template <class T, class U>
struct __common_of_two<T, U, void_t<decltype(true ? std::declval<T>() : std::declval<U>())>> {
  using type = decay_t<decltype(true ? std::declval<T>() : std::declval<U>())>;
};

template <class...>
struct common_type {};
template <class T>
struct common_type<T> : common_type<T, T> {};
template <class T, class U>
struct common_type<T, U> : __common_of_two<decay_t<T>, decay_t<U>> {};
template <class T, class U, class V, class... Rest>
struct common_type<T, U, V, Rest...> : common_type<typename common_type<T, U>::type, V, Rest...> {};
template <class... Types>
using common_type_t = typename common_type<Types...>::type;
}  // namespace std
