// provides: generate is_sorted partial_sum rotate sort stable_sort swap_ranges
// The algorithms that rearrange or produce a range. They serve small arrays and constant tables.
namespace std {
template <class It, class Less = less<>>
constexpr void stable_sort(It first, It last, Less is_less = {}) {
  for (It next = first; next != last; ++next) {
    for (It at = next; at != first && is_less(*at, *(at - 1)); --at) std::iter_swap(at, at - 1);
  }
}
// A heap sort, which needs no stack.
template <class It, class Less = less<>>
constexpr void sort(It first, It last, Less is_less = {}) {
  for (ptrdiff_t end = last - first, start = end / 2; end > 1;) {
    if (start > 0) {
      --start;
    } else {
      std::iter_swap(first, first + --end);
    }
    for (ptrdiff_t at = start, child = 0; (child = 2 * at + 1) < end; at = child) {
      child += child + 1 < end && is_less(first[child], first[child + 1]);
      if (!is_less(first[at], first[child])) break;
      std::iter_swap(first + at, first + child);
    }
  }
}
template <class It, class Less = less<>>
constexpr bool is_sorted(It first, It last, Less is_less = {}) {
  for (It next = first; first != last && ++next != last; ++first)
    if (is_less(*next, *first)) return false;
  return true;
}
template <class It>
constexpr It rotate(It first, It middle, It last) {
  std::reverse(first, middle);
  std::reverse(middle, last);
  std::reverse(first, last);
  return first + (last - middle);
}
template <class A, class B>
constexpr B swap_ranges(A first, A last, B other) {
  for (; first != last; ++first, ++other) std::iter_swap(first, other);
  return other;
}
template <class It, class F>
constexpr void generate(It first, It last, F f) {
  for (; first != last; ++first) *first = f();
}
template <class It, class Out>
constexpr Out partial_sum(It first, It last, Out out) {
  if (first == last) return out;
  auto total = *first;
  for (*out = total; ++first != last;) *++out = total = total + *first;
  return ++out;
}
}  // namespace std
