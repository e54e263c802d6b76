// provides: advance begin data distance end next prev size
// <iterator>'s functions, for iterators that have random access.
namespace std {
template <class T, size_t N>
constexpr T* begin(T (&all)[N]) {
  return all;
}
template <class T, size_t N>
constexpr T* end(T (&all)[N]) {
  return all + N;
}
template <class T, size_t N>
constexpr T* data(T (&all)[N]) {
  return all;
}
template <class T, size_t N>
constexpr size_t size(const T (&)[N]) {
  return N;
}
template <class Range>
constexpr auto begin(Range& all) -> decltype(all.begin()) {
  return all.begin();
}
template <class Range>
constexpr auto end(Range& all) -> decltype(all.end()) {
  return all.end();
}
template <class T>
constexpr const T* begin(initializer_list<T> all) {
  return all.begin();
}
template <class T>
constexpr const T* end(initializer_list<T> all) {
  return all.end();
}
template <class Range>
constexpr auto data(Range& all) -> decltype(all.data()) {
  return all.data();
}
template <class Range>
constexpr auto size(const Range& all) -> decltype(all.size()) {
  return all.size();
}

template <class It>
constexpr typename iterator_traits<It>::difference_type distance(It first, It last) {
  return last - first;
}
template <class It>
constexpr It next(It at, typename iterator_traits<It>::difference_type steps = 1) {
  return at + steps;
}
template <class It>
constexpr It prev(It at, typename iterator_traits<It>::difference_type steps = 1) {
  return at - steps;
}
template <class It, class Steps>
constexpr void advance(It& at, Steps steps) {
  at += steps;
}
}  // namespace std
