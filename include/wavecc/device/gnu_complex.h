// provides: __builtin_cabs __builtin_cabsf __builtin_carg __builtin_cargf __wavecc_gnu_complex
// _Complex T, on which libstdc++ builds std::complex.
template <class T>
struct __wavecc_gnu_complex {
  using __self = __wavecc_gnu_complex;

  __wavecc_gnu_complex() = default;
  constexpr __wavecc_gnu_complex(T real, T imaginary = T()) noexcept : __real_part(real), __imaginary_part(imaginary) {}
  template <class U>
  constexpr __wavecc_gnu_complex(const __wavecc_gnu_complex<U>& other) noexcept
      : __real_part(other.__real_part), __imaginary_part(other.__imaginary_part) {}

  constexpr __self& operator+=(T x) noexcept { return *this = {__real_part + x, __imaginary_part}; }
  constexpr __self& operator-=(T x) noexcept { return *this = {__real_part - x, __imaginary_part}; }
  constexpr __self& operator*=(T x) noexcept { return *this = {__real_part * x, __imaginary_part * x}; }
  constexpr __self& operator/=(T x) noexcept { return *this = {__real_part / x, __imaginary_part / x}; }

  constexpr __self& operator+=(__self z) noexcept {
    return *this = {__real_part + z.__real_part, __imaginary_part + z.__imaginary_part};
  }
  constexpr __self& operator-=(__self z) noexcept {
    return *this = {__real_part - z.__real_part, __imaginary_part - z.__imaginary_part};
  }
  constexpr __self& operator*=(__self z) noexcept {
    const T a = __real_part, b = __imaginary_part, c = z.__real_part, d = z.__imaginary_part;
    return *this = {a * c - b * d, a * d + b * c};
  }
  // Smith's method, which does not square the divisor and so does not overflow.
  constexpr __self& operator/=(__self z) noexcept {
    const T a = __real_part, b = __imaginary_part, c = z.__real_part, d = z.__imaginary_part;
    if (c == 0 && d == 0) return *this /= c;
    if ((c < 0 ? -c : c) >= (d < 0 ? -d : d)) {
      const T ratio = d / c, scale = c + d * ratio;
      return *this = {(a + b * ratio) / scale, (b - a * ratio) / scale};
    }
    const T ratio = c / d, scale = c * ratio + d;
    return *this = {(a * ratio + b) / scale, (b * ratio - a) / scale};
  }

  friend constexpr __self operator+(__self a, __self b) noexcept { return a += b; }
  friend constexpr __self operator-(__self a, __self b) noexcept { return a -= b; }
  friend constexpr __self operator*(__self a, __self b) noexcept { return a *= b; }
  friend constexpr __self operator/(__self a, __self b) noexcept { return a /= b; }
  friend constexpr __self operator-(__self a) noexcept { return {-a.__real_part, -a.__imaginary_part}; }
  friend constexpr bool operator==(__self a, __self b) noexcept {
    return a.__real_part == b.__real_part && a.__imaginary_part == b.__imaginary_part;
  }
  friend constexpr bool operator!=(__self a, __self b) noexcept { return !(a == b); }

  T __real_part, __imaginary_part;
};

__device__ inline float __builtin_cabsf(_Complex float z) { return hypotf(z.__real_part, z.__imaginary_part); }
__device__ inline double __builtin_cabs(_Complex double z) { return hypot(z.__real_part, z.__imaginary_part); }
__device__ inline float __builtin_cargf(_Complex float z) { return atan2f(z.__imaginary_part, z.__real_part); }
__device__ inline double __builtin_carg(_Complex double z) { return atan2(z.__imaginary_part, z.__real_part); }
