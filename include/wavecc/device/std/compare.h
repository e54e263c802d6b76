// provides: is_eq is_gt is_gteq is_lt is_lteq is_neq partial_ordering strong_ordering weak_ordering
// <compare>'s categories, laid out as libstdc++'s.
#if __cplusplus >= 202002L
namespace std {
// Only the literal 0 converts to it.
struct __literal_zero {
  constexpr __literal_zero(__literal_zero*) noexcept {}
};

// clang-format off
#define __WAVECC_ORDERING(Class)                                                                             \
  signed char __sign; /* 2 if unordered */                                                                   \
  static const Class less, equivalent, greater;                                                              \
  constexpr explicit Class(int sign) noexcept : __sign(sign) {}                                              \
  friend constexpr bool operator==(Class, Class) noexcept = default;                                         \
  friend constexpr bool operator==(Class a, __literal_zero) noexcept { return a.__sign == 0; }               \
  friend constexpr bool operator<(Class a, __literal_zero) noexcept { return a.__sign == -1; }               \
  friend constexpr bool operator>(Class a, __literal_zero) noexcept { return a.__sign == 1; }                \
  friend constexpr bool operator<=(Class a, __literal_zero) noexcept { return a < 0 || a == 0; }             \
  friend constexpr bool operator>=(Class a, __literal_zero) noexcept { return a > 0 || a == 0; }             \
  friend constexpr bool operator<(__literal_zero, Class a) noexcept { return a > 0; }                        \
  friend constexpr bool operator>(__literal_zero, Class a) noexcept { return a < 0; }                        \
  friend constexpr bool operator<=(__literal_zero, Class a) noexcept { return a >= 0; }                      \
  friend constexpr bool operator>=(__literal_zero, Class a) noexcept { return a <= 0; }                      \
  friend constexpr Class operator<=>(Class a, __literal_zero) noexcept { return a; }                         \
  friend constexpr Class operator<=>(__literal_zero, Class a) noexcept {                                     \
    return Class(a.__sign == 2 ? 2 : -a.__sign);                                                             \
  }
#define __WAVECC_OUTCOMES(Class) \
  inline constexpr Class Class::less(-1); inline constexpr Class Class::equivalent(0); inline constexpr Class Class::greater(1);
// clang-format on

struct partial_ordering {
  __WAVECC_ORDERING(partial_ordering)
  static const partial_ordering unordered;
};
__WAVECC_OUTCOMES(partial_ordering)
inline constexpr partial_ordering partial_ordering::unordered(2);

struct weak_ordering {
  __WAVECC_ORDERING(weak_ordering)
  constexpr operator partial_ordering() const noexcept { return partial_ordering(__sign); }
};
__WAVECC_OUTCOMES(weak_ordering)

struct strong_ordering {
  __WAVECC_ORDERING(strong_ordering)
  static const strong_ordering equal;
  constexpr operator partial_ordering() const noexcept { return partial_ordering(__sign); }
  constexpr operator weak_ordering() const noexcept { return weak_ordering(__sign); }
};
__WAVECC_OUTCOMES(strong_ordering)
inline constexpr strong_ordering strong_ordering::equal(0);

constexpr bool is_eq(partial_ordering order) noexcept { return order == 0; }
constexpr bool is_neq(partial_ordering order) noexcept { return order != 0; }
constexpr bool is_lt(partial_ordering order) noexcept { return order < 0; }
constexpr bool is_lteq(partial_ordering order) noexcept { return order <= 0; }
constexpr bool is_gt(partial_ordering order) noexcept { return order > 0; }
constexpr bool is_gteq(partial_ordering order) noexcept { return order >= 0; }
}  // namespace std
#endif
