// provides: tuple_element tuple_element_t tuple_size tuple_size_v
// What pairs, arrays and tuples have in common.
namespace std {
template <class T>
struct tuple_size;
template <class T, class = void>
struct __const_tuple_size {};
template <class T>
struct __const_tuple_size<T, void_t<decltype(tuple_size<T>::value)>> : tuple_size<T> {};
template <class T>
struct tuple_size<const T> : __const_tuple_size<T> {};
template <class T>
inline constexpr size_t tuple_size_v = tuple_size<T>::value;
template <size_t I, class T>
struct tuple_element;
template <size_t I, class T>
struct tuple_element<I, const T> {
  using type = const typename tuple_element<I, T>::type;
};
template <size_t I, class T>
using tuple_element_t = typename tuple_element<I, T>::type;
}  // namespace std
