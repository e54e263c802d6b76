// provides: apply forward_as_tuple ignore make_tuple tie tuple tuple_cat
// std::tuple. As in libstdc++, the last element comes first in memory and empty ones take no room.
#include "comparisons.h"

namespace std {
struct __from_values {};

template <size_t I, class T>
struct __tuple_item {
  [[no_unique_address]] T __value;

  constexpr __tuple_item() : __value() {}
  template <class U>
  constexpr __tuple_item(__from_values, U&& value) : __value(static_cast<U&&>(value)) {}
};

template <size_t I, class... Types>
struct __tuple_items {
  constexpr __tuple_items() {}
  constexpr __tuple_items(__from_values) {}
};
template <size_t I, class T, class... Rest>
struct __tuple_items<I, T, Rest...> : __tuple_items<I + 1, Rest...>, __tuple_item<I, T> {
  constexpr __tuple_items() {}
  template <class U, class... Others>
  constexpr __tuple_items(__from_values tag, U&& value, Others&&... others)
      : __tuple_items<I + 1, Rest...>(tag, static_cast<Others&&>(others)...),
        __tuple_item<I, T>(tag, static_cast<U&&>(value)) {}
};

template <size_t I, class... Types>
struct __type_at;
template <class T, class... Rest>
struct __type_at<0, T, Rest...> {
  using type = T;
};
template <size_t I, class T, class... Rest>
struct __type_at<I, T, Rest...> : __type_at<I - 1, Rest...> {};

template <class... Types>
class tuple : public __tuple_items<0, Types...> {
  using __items = __tuple_items<0, Types...>;
  using __indices = make_index_sequence<sizeof...(Types)>;

  template <class... Values>
  static constexpr bool __accepts() {
    if constexpr (sizeof...(Values) == sizeof...(Types) && sizeof...(Values) != 0) {
      return ((!__is_same(remove_cvref_t<Values>, tuple) && __is_constructible(Types, Values)) && ...);
    } else {
      return false;
    }
  }
  template <class Other, size_t... I>
  constexpr tuple(index_sequence<I...>, __from_values tag, Other&& other)
      : __items(tag, std::get<I>(static_cast<Other&&>(other))...) {}
  template <class Other, size_t... I>
  constexpr tuple& __assign(Other&& other, index_sequence<I...>) {
    ((std::get<I>(*this) = std::get<I>(static_cast<Other&&>(other))), ...);
    return *this;
  }
  template <size_t... I>
  constexpr bool __equals(const tuple& other, index_sequence<I...>) const {
    return ((std::get<I>(*this) == std::get<I>(other)) && ...);
  }
  template <size_t... I>
  constexpr bool __precedes(const tuple& other, index_sequence<I...>) const {
    bool is_less = false;
    (void)(((is_less = std::get<I>(*this) < std::get<I>(other)) || std::get<I>(other) < std::get<I>(*this)) || ...);
    return is_less;
  }

 public:
  constexpr tuple() {}
  tuple(const tuple&) = default;
  tuple(tuple&&) = default;
  template <class... Values, enable_if_t<__accepts<Values...>(), int> = 0>
  constexpr tuple(Values&&... values) : __items(__from_values(), static_cast<Values&&>(values)...) {}
  template <class... Values, enable_if_t<__accepts<const Values&...>(), long> = 0>
  constexpr tuple(const tuple<Values...>& other) : tuple(__indices(), __from_values(), other) {}
  template <class A, class B, enable_if_t<__accepts<const A&, const B&>(), int> = 0>
  constexpr tuple(const pair<A, B>& other) : __items(__from_values(), other.first, other.second) {}

  constexpr tuple& operator=(const tuple& other) { return __assign(other, __indices()); }
  constexpr tuple& operator=(tuple&& other) { return __assign(static_cast<tuple&&>(other), __indices()); }
  template <class... Values>
  constexpr tuple& operator=(const tuple<Values...>& other) {
    return __assign(other, __indices());
  }
  template <class A, class B>
  constexpr tuple& operator=(const pair<A, B>& other) {
    return __assign(other, __indices());
  }

  friend constexpr bool operator==(const tuple& left, const tuple& right) { return left.__equals(right, __indices()); }
  friend constexpr bool operator<(const tuple& left, const tuple& right) { return left.__precedes(right, __indices()); }
  __WAVECC_DERIVED_COMPARISONS(tuple)
};
template <class... Types>
tuple(Types...) -> tuple<Types...>;

template <class... Types>
struct tuple_size<tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {};
template <size_t I, class... Types>
struct tuple_element<I, tuple<Types...>> : __type_at<I, Types...> {};

template <size_t I, class... Types>
constexpr typename __type_at<I, Types...>::type& get(tuple<Types...>& all) {
  return static_cast<__tuple_item<I, typename __type_at<I, Types...>::type>&>(all).__value;
}
template <size_t I, class... Types>
constexpr const typename __type_at<I, Types...>::type& get(const tuple<Types...>& all) {
  return std::get<I>(const_cast<tuple<Types...>&>(all));
}
template <size_t I, class... Types>
constexpr typename __type_at<I, Types...>::type&& get(tuple<Types...>&& all) {
  return static_cast<typename __type_at<I, Types...>::type&&>(std::get<I>(all));
}
template <class T, size_t I>
constexpr T& get(__tuple_item<I, T>& item) {
  return item.__value;
}
template <class T, size_t I>
constexpr const T& get(const __tuple_item<I, T>& item) {
  return item.__value;
}

struct __ignore_type {
  template <class T>
  constexpr const __ignore_type& operator=(const T&) const {
    return *this;
  }
};
inline constexpr __ignore_type ignore{};

template <class... Values>
constexpr tuple<decay_t<Values>...> make_tuple(Values&&... values) {
  return tuple<decay_t<Values>...>(static_cast<Values&&>(values)...);
}
template <class... Types>
constexpr tuple<Types&...> tie(Types&... objects) {
  return tuple<Types&...>(objects...);
}
template <class... Values>
constexpr tuple<Values&&...> forward_as_tuple(Values&&... values) {
  return tuple<Values&&...>(static_cast<Values&&>(values)...);
}

template <class F, class Tuple, size_t... I>
constexpr decltype(auto) __apply(F&& f, Tuple&& all, index_sequence<I...>) {
  return std::invoke(static_cast<F&&>(f), std::get<I>(static_cast<Tuple&&>(all))...);
}
template <class F, class Tuple>
constexpr decltype(auto) apply(F&& f, Tuple&& all) {
  return std::__apply(static_cast<F&&>(f), static_cast<Tuple&&>(all),
                      make_index_sequence<tuple_size<remove_cvref_t<Tuple>>::value>());
}

template <class A, class B, size_t... I, size_t... J>
constexpr auto __join(const A& a, const B& b, index_sequence<I...>, index_sequence<J...>) {
  return tuple<tuple_element_t<I, A>..., tuple_element_t<J, B>...>(std::get<I>(a)..., std::get<J>(b)...);
}
template <class = void>
constexpr tuple<> tuple_cat() {
  return {};
}
template <class First, class... Rest>
constexpr auto tuple_cat(const First& first, const Rest&... rest) {
  using Others = decltype(std::tuple_cat(rest...));
  return std::__join(first, std::tuple_cat(rest...), make_index_sequence<tuple_size<First>::value>(),
                     make_index_sequence<tuple_size<Others>::value>());
}
}  // namespace std
