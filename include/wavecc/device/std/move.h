// provides: addressof as_const bit_cast declval exchange forward is_constant_evaluated launder move swap
// Moves, swaps and casts.
namespace std {
template <class T>
struct __plain {
  using type = T;
};
template <class T>
struct __plain<T&> {
  using type = T;
};
template <class T>
struct __plain<T&&> {
  using type = T;
};

template <class T>
constexpr typename __plain<T>::type&& move(T&& value) noexcept {
  return static_cast<typename __plain<T>::type&&>(value);
}
template <class T>
constexpr T&& forward(typename __plain<T>::type& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T>
constexpr T&& forward(typename __plain<T>::type&& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T>
__host__ __device__ add_rvalue_reference_t<T> declval() noexcept;
template <class T>
constexpr const T& as_const(T& value) noexcept {
  return value;
}
template <class T>
constexpr T* addressof(T& value) noexcept {
  return __builtin_addressof(value);
}
template <class T>
constexpr T* launder(T* pointer) noexcept {
  return pointer;
}
template <class To, class From>
constexpr To bit_cast(const From& value) noexcept {
  return __builtin_bit_cast(To, value);
}
constexpr bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }

template <class T, class U = T>
constexpr T exchange(T& target, U&& value) {
  T old = std::move(target);
  target = static_cast<U&&>(value);
  return old;
}
// Taking two types leaves a program's own `swap(T&, T&)` the better match.
template <class T, class U, enable_if_t<__is_same(T, U), int> = 0>
constexpr void swap(T& first,
                    U& second) noexcept(__is_nothrow_constructible(remove_all_extents_t<T>, remove_all_extents_t<T>) &&
                                        __is_nothrow_assignable(remove_all_extents_t<T>&, remove_all_extents_t<T>)) {
  if constexpr (is_array<T>::value) {
    for (size_t i = 0; i < extent<T>::value; ++i) swap(first[i], second[i]);
  } else {
    T old = std::move(first);
    first = std::move(second);
    second = std::move(old);
  }
}
}  // namespace std
