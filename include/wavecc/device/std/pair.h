// provides: make_pair pair
// std::pair.
#include "comparisons.h"

namespace std {
template <class First, class Second>
struct pair {
  using first_type = First;
  using second_type = Second;

  First first;
  Second second;

  constexpr pair() : first(), second() {}
  pair(const pair&) = default;
  pair(pair&&) = default;
  template <class A = First, class B = Second,
            enable_if_t<__is_constructible(First, A) && __is_constructible(Second, B), int> = 0>
  constexpr pair(A&& a, B&& b) : first(static_cast<A&&>(a)), second(static_cast<B&&>(b)) {}
  constexpr pair(const First& a, const Second& b) : first(a), second(b) {}
  template <class A, class B>
  constexpr pair(const pair<A, B>& other) : first(other.first), second(other.second) {}

  constexpr pair& operator=(const pair& other) {
    first = other.first;
    second = other.second;
    return *this;
  }
  constexpr pair& operator=(pair&& other) noexcept(__is_nothrow_assignable(First&, First) &&
                                                   __is_nothrow_assignable(Second&, Second)) {
    first = static_cast<First&&>(other.first);
    second = static_cast<Second&&>(other.second);
    return *this;
  }
  constexpr void swap(pair& other) { std::swap(*this, other); }

  friend constexpr bool operator==(const pair& left, const pair& right) {
    return left.first == right.first && left.second == right.second;
  }
  friend constexpr bool operator<(const pair& left, const pair& right) {
    return left.first < right.first || (!(right.first < left.first) && left.second < right.second);
  }
  __WAVECC_DERIVED_COMPARISONS(pair)
};
template <class First, class Second>
pair(First, Second) -> pair<First, Second>;

template <class A, class B>
constexpr pair<decay_t<A>, decay_t<B>> make_pair(A&& a, B&& b) {
  return {static_cast<A&&>(a), static_cast<B&&>(b)};
}

template <class A, class B>
struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <size_t I, class A, class B>
struct tuple_element<I, pair<A, B>> : conditional<I == 0, A, B> {};
template <size_t I, class A, class B>
constexpr conditional_t<I == 0, A, B>& get(pair<A, B>& both) {
  if constexpr (I == 0) {
    return both.first;
  } else {
    return both.second;
  }
}
template <size_t I, class A, class B>
constexpr const conditional_t<I == 0, A, B>& get(const pair<A, B>& both) {
  return std::get<I>(const_cast<pair<A, B>&>(both));
}
template <size_t I, class A, class B>
constexpr conditional_t<I == 0, A, B>&& get(pair<A, B>&& both) {
  return static_cast<conditional_t<I == 0, A, B>&&>(std::get<I>(both));
}
}  // namespace std
