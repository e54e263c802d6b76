// provides: complex
// std::complex, with its arithmetic.
namespace std {
template <class T>
class complex {
  T __re, __im;

 public:
  using value_type = T;

  constexpr complex(T re = T(), T im = T()) : __re(re), __im(im) {}
  template <class U>
  constexpr complex(const complex<U>& other) : __re(other.real()), __im(other.imag()) {}

  constexpr T real() const { return __re; }
  constexpr T imag() const { return __im; }
  constexpr void real(T value) { __re = value; }
  constexpr void imag(T value) { __im = value; }
  template <class U>
  constexpr complex& operator+=(const U& other) {
    return *this = *this + other;
  }
  template <class U>
  constexpr complex& operator-=(const U& other) {
    return *this = *this - other;
  }
  template <class U>
  constexpr complex& operator*=(const U& other) {
    return *this = *this * other;
  }
  template <class U>
  constexpr complex& operator/=(const U& other) {
    return *this = *this / other;
  }

  friend constexpr complex operator+(complex a) { return a; }
  friend constexpr complex operator-(complex a) { return {-a.__re, -a.__im}; }
  friend constexpr complex operator+(complex a, complex b) { return {a.__re + b.__re, a.__im + b.__im}; }
  friend constexpr complex operator-(complex a, complex b) { return {a.__re - b.__re, a.__im - b.__im}; }
  friend constexpr complex operator*(complex a, T b) { return {a.__re * b, a.__im * b}; }
  friend constexpr complex operator*(T a, complex b) { return b * a; }
  friend constexpr complex operator*(complex a, complex b) {
    return {a.__re * b.__re - a.__im * b.__im, a.__re * b.__im + a.__im * b.__re};
  }
  friend constexpr complex operator/(complex a, T b) { return {a.__re / b, a.__im / b}; }
  // Scaling the divisor first keeps its square from overflowing.
  friend constexpr complex operator/(complex a, complex b) {
    const T scale = std::max(std::max(b.__re, -b.__re), std::max(b.__im, -b.__im));
    return a / scale * conj(b / scale) / norm(b / scale);
  }
  friend constexpr bool operator==(complex a, complex b) { return a.__re == b.__re && a.__im == b.__im; }
  friend constexpr bool operator!=(complex a, complex b) { return !(a == b); }
};

template <class T>
constexpr T real(const complex<T>& z) {
  return z.real();
}
template <class T>
constexpr T imag(const complex<T>& z) {
  return z.imag();
}
template <class T>
constexpr T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}
template <class T>
constexpr complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}
template <class T>
__device__ T abs(const complex<T>& z) {
  return ::hypot(z.real(), z.imag());
}
template <class T>
__device__ T arg(const complex<T>& z) {
  return ::atan2(z.imag(), z.real());
}
}  // namespace std
