// provides: array to_array
// std::array.
#include "comparisons.h"

namespace std {
template <class T, size_t N>
struct __array_storage {
  using type = T[N];
};
template <class T>
struct __array_storage<T, 0> {
  struct type {
    constexpr operator T*() const { return nullptr; }
  };
};

template <class T, size_t N>
struct array {
  using value_type = T;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = T*;
  using const_iterator = const T*;

  typename __array_storage<T, N>::type __elements;

  constexpr size_t size() const noexcept { return N; }
  constexpr size_t max_size() const noexcept { return N; }
  constexpr bool empty() const noexcept { return N == 0; }
  constexpr T* data() noexcept { return __elements; }
  constexpr const T* data() const noexcept { return __elements; }
  constexpr T* begin() noexcept { return data(); }
  constexpr const T* begin() const noexcept { return data(); }
  constexpr const T* cbegin() const noexcept { return data(); }
  constexpr T* end() noexcept { return data() + N; }
  constexpr const T* end() const noexcept { return data() + N; }
  constexpr const T* cend() const noexcept { return data() + N; }
  constexpr auto rbegin() noexcept { return reverse_iterator<T*>(end()); }
  constexpr auto rbegin() const noexcept { return reverse_iterator<const T*>(end()); }
  constexpr auto rend() noexcept { return reverse_iterator<T*>(begin()); }
  constexpr auto rend() const noexcept { return reverse_iterator<const T*>(begin()); }
  constexpr T& operator[](size_t i) { return __elements[i]; }
  constexpr const T& operator[](size_t i) const { return __elements[i]; }
  constexpr T& at(size_t i) { return __elements[i]; }
  constexpr const T& at(size_t i) const { return __elements[i]; }
  constexpr T& front() { return __elements[0]; }
  constexpr const T& front() const { return __elements[0]; }
  constexpr T& back() { return __elements[N - 1]; }
  constexpr const T& back() const { return __elements[N - 1]; }
  constexpr void fill(const T& value) {
    for (size_t i = 0; i < N; ++i) __elements[i] = value;
  }
  constexpr void swap(array& other) { std::swap(__elements, other.__elements); }

  friend constexpr bool operator==(const array& left, const array& right) {
    return std::equal(left.begin(), left.end(), right.begin());
  }
  friend constexpr bool operator<(const array& left, const array& right) {
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end());
  }
  __WAVECC_DERIVED_COMPARISONS(array)
};
template <class T, class... Rest>
array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

template <class T, size_t N, size_t... I>
constexpr array<T, N> __to_array(const T (&all)[N], index_sequence<I...>) {
  return {{all[I]...}};
}
template <class T, size_t N>
constexpr array<T, N> to_array(const T (&all)[N]) {
  return std::__to_array(all, make_index_sequence<N>());
}

template <class T, size_t N>
struct tuple_size<array<T, N>> : integral_constant<size_t, N> {};
template <size_t I, class T, size_t N>
struct tuple_element<I, array<T, N>> {
  using type = T;
};
template <size_t I, class T, size_t N>
constexpr T& get(array<T, N>& all) {
  return all.__elements[I];
}
template <size_t I, class T, size_t N>
constexpr const T& get(const array<T, N>& all) {
  return all.__elements[I];
}
template <size_t I, class T, size_t N>
constexpr T&& get(array<T, N>&& all) {
  return static_cast<T&&>(all.__elements[I]);
}
}  // namespace std
