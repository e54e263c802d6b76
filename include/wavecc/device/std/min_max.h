// provides: max min
// std::min and std::max. Most kernels look these names up, so this part stays small.
namespace std {
template <class T>
constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}
template <class T>
constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}
template <class T, class Less>
constexpr const T& min(const T& a, const T& b, Less less) {
  return less(b, a) ? b : a;
}
template <class T, class Less>
constexpr const T& max(const T& a, const T& b, Less less) {
  return less(a, b) ? b : a;
}
template <class T>
constexpr T min(initializer_list<T> all) {
  return *std::min_element(all.begin(), all.end());
}
template <class T>
constexpr T max(initializer_list<T> all) {
  return *std::max_element(all.begin(), all.end());
}
}  // namespace std
