// provides: make_optional nullopt nullopt_t optional
// std::optional, for types that are trivially copyable, as they must be to cross to the device.
namespace std {
struct nullopt_t {
  constexpr explicit nullopt_t(int) {}
};
inline constexpr nullopt_t nullopt{0};

template <class T>
class optional {
  static_assert(__is_trivially_copyable(T), "in device code, std::optional holds only trivially copyable types");

  union {
    char __nothing;
    T __value;
  };
  bool __is_set;

 public:
  using value_type = T;

  constexpr optional() : __nothing(), __is_set(false) {}
  constexpr optional(nullopt_t) : optional() {}
  template <class U = T, enable_if_t<__is_convertible(U, T) && !__is_same(remove_cvref_t<U>, optional), int> = 0>
  constexpr optional(U&& value) : __value(static_cast<U&&>(value)), __is_set(true) {}

  constexpr bool has_value() const noexcept { return __is_set; }
  constexpr explicit operator bool() const noexcept { return __is_set; }
  constexpr T& operator*() { return __value; }
  constexpr const T& operator*() const { return __value; }
  constexpr T* operator->() { return &__value; }
  constexpr const T* operator->() const { return &__value; }
  constexpr const T& value() const { return __value; }
  template <class U>
  constexpr T value_or(U&& other) const {
    return __is_set ? __value : static_cast<T>(other);
  }
  constexpr void reset() noexcept { __is_set = false; }
};
template <class T>
optional(T) -> optional<T>;
template <class T>
constexpr optional<decay_t<T>> make_optional(T&& value) {
  return value;
}
}  // namespace std
