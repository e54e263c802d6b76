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
  using Common = common_type_t<A, B>;
  Common x = a < 0 ? -Common(a) : a, y = b < 0 ? -Common(b) : b;
  while (y != 0) x = std::exchange(y, x % y);
  return x;
}
template <class A, class B>
constexpr common_type_t<A, B> lcm(A a, B b) {
  return a == 0 || b == 0 ? 0 : std::gcd(a, B()) / std::gcd(a, b) * std::gcd(A(), b);
}
}  // namespace std
