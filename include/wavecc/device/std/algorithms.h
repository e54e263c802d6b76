// provides: accumulate all_of any_of binary_search copy copy_n count count_if equal fill fill_n find find_if for_each
// provides: inner_product iota iter_swap lexicographical_compare lower_bound max_element min_element none_of reverse
// provides: transform upper_bound
// The algorithms of <algorithm> and <numeric> that are one loop over a range.
namespace std {
template <class It, class Less = less<>>
constexpr It min_element(It first, It last, Less is_less = {}) {
  It best = first;
  for (; first != last; ++first)
    if (is_less(*first, *best)) best = first;
  return best;
}
template <class It, class Less = less<>>
constexpr It max_element(It first, It last, Less is_less = {}) {
  It best = first;
  for (; first != last; ++first)
    if (is_less(*best, *first)) best = first;
  return best;
}

template <class It, class T>
constexpr void fill(It first, It last, const T& value) {
  for (; first != last; ++first) *first = value;
}
template <class It, class Size, class T>
constexpr It fill_n(It first, Size n, const T& value) {
  for (; n > 0; --n, ++first) *first = value;
  return first;
}
template <class It, class T>
constexpr void iota(It first, It last, T value) {
  for (; first != last; ++first, ++value) *first = value;
}
template <class It, class Out>
constexpr Out copy(It first, It last, Out out) {
  for (; first != last; ++first, ++out) *out = *first;
  return out;
}
template <class It, class Size, class Out>
constexpr Out copy_n(It first, Size n, Out out) {
  for (; n > 0; --n, ++first, ++out) *out = *first;
  return out;
}
template <class It, class Out, class F>
constexpr Out transform(It first, It last, Out out, F f) {
  for (; first != last; ++first, ++out) *out = f(*first);
  return out;
}
template <class It, class F>
constexpr F for_each(It first, It last, F f) {
  for (; first != last; ++first) f(*first);
  return f;
}
template <class A, class B>
constexpr void iter_swap(A a, B b) {
  swap(*a, *b);
}
template <class It>
constexpr void reverse(It first, It last) {
  for (; first != last && first != --last; ++first) std::iter_swap(first, last);
}

template <class It, class Test>
constexpr It find_if(It first, It last, Test test) {
  while (first != last && !test(*first)) ++first;
  return first;
}
template <class It, class T>
constexpr It find(It first, It last, const T& value) {
  while (first != last && !(*first == value)) ++first;
  return first;
}
template <class It, class Test>
constexpr ptrdiff_t count_if(It first, It last, Test test) {
  ptrdiff_t found = 0;
  for (; first != last; ++first) found += bool(test(*first));
  return found;
}
template <class It, class T>
constexpr ptrdiff_t count(It first, It last, const T& value) {
  return std::count_if(first, last, [&](const auto& item) { return item == value; });
}
template <class It, class Test>
constexpr bool any_of(It first, It last, Test test) {
  return std::find_if(first, last, test) != last;
}
template <class It, class Test>
constexpr bool none_of(It first, It last, Test test) {
  return !std::any_of(first, last, test);
}
template <class It, class Test>
constexpr bool all_of(It first, It last, Test test) {
  while (first != last && test(*first)) ++first;
  return first == last;
}
template <class A, class B>
constexpr bool equal(A first, A last, B other) {
  for (; first != last && *first == *other; ++other) ++first;
  return first == last;
}
template <class A, class B>
constexpr bool lexicographical_compare(A first, A last, B other, B other_last) {
  for (; first != last && other != other_last; ++first, ++other) {
    if (*first < *other || *other < *first) return *first < *other;
  }
  return other != other_last;
}

template <class It, class Test>
constexpr It __first_failing(It first, It last, Test test) {
  while (first != last) {
    const It middle = first + (last - first) / 2;
    if (test(*middle))
      first = middle + 1;
    else
      last = middle;
  }
  return first;
}
template <class It, class T, class Less = less<>>
constexpr It lower_bound(It first, It last, const T& value, Less is_less = {}) {
  return std::__first_failing(first, last, [&](const auto& item) { return is_less(item, value); });
}
template <class It, class T, class Less = less<>>
constexpr It upper_bound(It first, It last, const T& value, Less is_less = {}) {
  return std::__first_failing(first, last, [&](const auto& item) { return !is_less(value, item); });
}
template <class It, class T>
constexpr bool binary_search(It first, It last, const T& value) {
  first = std::lower_bound(first, last, value);
  return first != last && !(value < *first);
}

template <class It, class T, class Add = plus<>>
constexpr T accumulate(It first, It last, T total, Add add = {}) {
  for (; first != last; ++first) total = add(total, *first);
  return total;
}
template <class A, class B, class T>
constexpr T inner_product(A first, A last, B other, T total) {
  for (; first != last; ++first, ++other) total = total + *first * *other;
  return total;
}
}  // namespace std
