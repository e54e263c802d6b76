// provides: dynamic_extent span
// std::span.
namespace std {
#if __cplusplus >= 202002L
inline constexpr size_t dynamic_extent = ~size_t(0);

template <size_t Extent>
struct __span_size {
  static constexpr size_t __value = Extent;
  constexpr __span_size(size_t) {}
};
template <>
struct __span_size<dynamic_extent> {
  size_t __value;
  constexpr __span_size(size_t count) : __value(count) {}
};

template <class T, size_t Extent = dynamic_extent>
class span {
  T* __first;
  [[no_unique_address]] __span_size<Extent> __count;

 public:
  using element_type = T;
  using value_type = remove_cv_t<T>;
  using size_type = size_t;
  using pointer = T*;
  using reference = T&;
  using iterator = T*;
  static constexpr size_t extent = Extent;

  constexpr span() : __first(nullptr), __count(0) {}
  constexpr span(T* first, size_t count) : __first(first), __count(count) {}
  template <convertible_to<T*> End>
  constexpr span(T* first, End last) : __first(first), __count(last - first) {}
  template <class Range>
    requires convertible_to<decltype(std::data(std::declval<Range&>())), T*>
  constexpr span(Range&& all) : __first(std::data(all)), __count(std::size(all)) {}

  constexpr size_t size() const noexcept { return __count.__value; }
  constexpr size_t size_bytes() const noexcept { return size() * sizeof(T); }
  constexpr bool empty() const noexcept { return size() == 0; }
  constexpr T* data() const noexcept { return __first; }
  constexpr T* begin() const noexcept { return __first; }
  constexpr T* end() const noexcept { return __first + size(); }
  constexpr T& operator[](size_t i) const { return __first[i]; }
  constexpr T& front() const { return __first[0]; }
  constexpr T& back() const { return __first[size() - 1]; }
  constexpr span<T> first(size_t count) const { return {__first, count}; }
  constexpr span<T> last(size_t count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_t start, size_t count = dynamic_extent) const {
    return {__first + start, count == dynamic_extent ? size() - start : count};
  }
};
template <class T, size_t N>
span(T (&)[N]) -> span<T, N>;
template <class T, size_t N>
span(array<T, N>&) -> span<T, N>;
template <class T, size_t N>
span(const array<T, N>&) -> span<const T, N>;
template <class T, class End>
span(T*, End) -> span<T>;
#endif
}  // namespace std
