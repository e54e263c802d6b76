// provides: bit_and bit_not bit_or bit_xor divides equal_to greater greater_equal less less_equal logical_and
// provides: logical_not logical_or minus modulus multiplies negate not_equal_to plus
// <functional>'s objects for the operators.
namespace std {
// clang-format off
#define __WAVECC_BINARY_FUNCTOR(name, op, Result) \
  template <class T = void> struct name { \
    constexpr Result operator()(const T& a, const T& b) const { return a op b; } \
  }; \
  template <> struct name<void> { \
    template <class A, class B> constexpr auto operator()(const A& a, const B& b) const { return a op b; } \
  };
#define __WAVECC_UNARY_FUNCTOR(name, op, Result) \
  template <class T = void> struct name { constexpr Result operator()(const T& a) const { return op a; } }; \
  template <> struct name<void> { template <class A> constexpr auto operator()(const A& a) const { return op a; } };
__WAVECC_BINARY_FUNCTOR(plus, +, T)
__WAVECC_BINARY_FUNCTOR(minus, -, T)
__WAVECC_BINARY_FUNCTOR(multiplies, *, T)
__WAVECC_BINARY_FUNCTOR(divides, /, T)
__WAVECC_BINARY_FUNCTOR(modulus, %, T)
__WAVECC_BINARY_FUNCTOR(bit_and, &, T)
__WAVECC_BINARY_FUNCTOR(bit_or, |, T)
__WAVECC_BINARY_FUNCTOR(bit_xor, ^, T)
__WAVECC_BINARY_FUNCTOR(equal_to, ==, bool)
__WAVECC_BINARY_FUNCTOR(not_equal_to, !=, bool)
__WAVECC_BINARY_FUNCTOR(less, <, bool)
__WAVECC_BINARY_FUNCTOR(less_equal, <=, bool)
__WAVECC_BINARY_FUNCTOR(greater, >, bool)
__WAVECC_BINARY_FUNCTOR(greater_equal, >=, bool)
__WAVECC_BINARY_FUNCTOR(logical_and, &&, bool)
__WAVECC_BINARY_FUNCTOR(logical_or, ||, bool)
__WAVECC_UNARY_FUNCTOR(negate, -, T)
__WAVECC_UNARY_FUNCTOR(bit_not, ~, T)
__WAVECC_UNARY_FUNCTOR(logical_not, !, bool)
// clang-format on
}  // namespace std
