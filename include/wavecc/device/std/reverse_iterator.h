// provides: reverse_iterator
// std::reverse_iterator.
#include "comparisons.h"

namespace std {
template <class It>
class reverse_iterator {
  It __after;

 public:
  using iterator_category = typename iterator_traits<It>::iterator_category;
  using value_type = typename iterator_traits<It>::value_type;
  using difference_type = ptrdiff_t;
  using pointer = typename iterator_traits<It>::pointer;
  using reference = typename iterator_traits<It>::reference;

  constexpr explicit reverse_iterator(It after = It()) : __after(after) {}
  constexpr It base() const { return __after; }
  constexpr reference operator*() const { return __after[-1]; }
  constexpr pointer operator->() const { return &__after[-1]; }
  constexpr reference operator[](ptrdiff_t i) const { return __after[-1 - i]; }
  constexpr reverse_iterator& operator+=(ptrdiff_t steps) { return __after -= steps, *this; }
  constexpr reverse_iterator& operator++() { return *this += 1; }
  constexpr reverse_iterator& operator--() { return *this += -1; }
  constexpr reverse_iterator operator++(int) { return reverse_iterator(__after--); }
  constexpr reverse_iterator operator--(int) { return reverse_iterator(__after++); }
  constexpr reverse_iterator operator+(ptrdiff_t steps) const { return reverse_iterator(__after - steps); }
  constexpr reverse_iterator operator-(ptrdiff_t steps) const { return reverse_iterator(__after + steps); }

  friend constexpr ptrdiff_t operator-(const reverse_iterator& a, const reverse_iterator& b) {
    return b.__after - a.__after;
  }
  friend constexpr bool operator==(const reverse_iterator& a, const reverse_iterator& b) { return a - b == 0; }
  friend constexpr bool operator<(const reverse_iterator& a, const reverse_iterator& b) { return a - b < 0; }
  __WAVECC_DERIVED_COMPARISONS(reverse_iterator)
};
}  // namespace std
