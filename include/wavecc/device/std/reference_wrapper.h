// provides: cref ref reference_wrapper
// std::reference_wrapper.
namespace std {
template <class T>
class reference_wrapper {
  T* __target;

 public:
  using type = T;

  constexpr reference_wrapper(T& target) noexcept : __target(__builtin_addressof(target)) {}
  constexpr operator T&() const noexcept { return *__target; }
  constexpr T& get() const noexcept { return *__target; }
  template <class... Arguments>
  constexpr decltype(auto) operator()(Arguments&&... arguments) const {
    return std::invoke(*__target, static_cast<Arguments&&>(arguments)...);
  }
};
template <class T>
constexpr reference_wrapper<T> ref(T& target) noexcept {
  return target;
}
template <class T>
constexpr reference_wrapper<const T> cref(const T& target) noexcept {
  return target;
}
}  // namespace std
