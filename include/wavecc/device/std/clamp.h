// provides: clamp gcd lcm minmax
// The algorithms on a few values.
namespace std {
template <class T>
constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return value < low ? low : high < value ? high : value;
}
template <class T>
constexpr pair<const T&, const T&> minmax(const T& a, const T& b) {
  return {b < a ? b : a, b < a ? a : b};
}

template <class A, class B>
constexpr common_type_t<A, B> gcd(A a, B b) {
  common_type_t<A, B> x = a < 0 ? -a : a, y = b < 0 ? -b : b;
  while (y != 0) x = std::exchange(y, x % y);
  return x;
}
template <class A, class B>
constexpr common_type_t<A, B> lcm(A a, B b) {
  return a == 0 || b == 0 ? 0 : (a < 0 ? -a : a) / std::gcd(a, b) * (b < 0 ? -b : b);
}
}  // namespace std
