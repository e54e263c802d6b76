// The members that HIP's vector types have beyond CUDA's, for wavecc/vector_family.h.
#ifndef __WAVECC_MEMBERS_1

// clang-format off
// `float4 zero = {0}` must find the constructor from a null pointer better than the explicit one from a number, so the
// latter takes its number through a conversion. A few numbers leave the other elements zero, as they do in CUDA.
#define __WAVECC_NUMBER(U) class U, class = decltype(U() * 1), class = char[__is_class(U) ? -1 : 1]
#define __WAVECC_MEMBERS(name, T, ...)                                                          \
  typedef T value_type;                                                                         \
  struct __filler {                                                                             \
    template <__WAVECC_NUMBER(U)> __WAVECC_SHARED constexpr __filler(U number) : value(number) {} \
    T value;                                                                                    \
  };                                                                                            \
  name() = default;                                                                             \
  __WAVECC_SHARED constexpr name(decltype(nullptr)) : name(0, 0) {}                             \
  __WAVECC_SHARED constexpr explicit name(__filler all) : name(__VA_ARGS__) {}                  \
  __WAVECC_SHARED T& operator[](unsigned long index) { return (&x)[index]; }                    \
  __WAVECC_SHARED const T& operator[](unsigned long index) const { return (&x)[index]; }
#define __WAVECC_MEMBERS_1(name, T) \
  typedef T value_type;             \
  name() = default;                 \
  template <__WAVECC_NUMBER(X)> __WAVECC_SHARED constexpr name(X x_) : x(x_) {}
#define __WAVECC_MEMBERS_2(name, T)               \
  __WAVECC_MEMBERS(name, T, all.value, all.value) \
  template <class X, class Y, class = decltype(value_type(X()) + value_type(Y()))> __WAVECC_SHARED constexpr name(X x_, Y y_) : x(x_), y(y_) {}
#define __WAVECC_MEMBERS_3(name, T)                                                    \
  __WAVECC_MEMBERS(name, T, all.value, all.value, all.value)                           \
  template <class X, class Y, class Z = T, class = decltype(value_type(X()) + value_type(Y()) + value_type(Z()))> \
  __WAVECC_SHARED constexpr name(X x_, Y y_, Z z_ = Z()) : x(x_), y(y_), z(z_) {}
#define __WAVECC_MEMBERS_4(name, T)                                                                          \
  __WAVECC_MEMBERS(name, T, all.value, all.value, all.value, all.value)                                      \
  template <class X, class Y, class Z = T, class W = T, class = decltype(value_type(X()) + value_type(Y()) + value_type(Z()) + value_type(W()))> \
  __WAVECC_SHARED constexpr name(X x_, Y y_, Z z_ = Z(), W w_ = W()) : x(x_), y(y_), z(z_), w(w_) {}
// clang-format on

#endif
