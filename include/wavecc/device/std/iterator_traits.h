// provides: bidirectional_iterator_tag forward_iterator_tag input_iterator_tag iterator_traits output_iterator_tag
// provides: random_access_iterator_tag
// std::iterator_traits.
namespace std {
struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

template <class It, class = void>
struct __iterator_members {};
template <class It>
struct __iterator_members<It, void_t<typename It::iterator_category>> {
  using iterator_category = typename It::iterator_category;
  using value_type = typename It::value_type;
  using difference_type = typename It::difference_type;
  using pointer = typename It::pointer;
  using reference = typename It::reference;
};
template <class It>
struct iterator_traits : __iterator_members<It> {};
template <class T>
struct iterator_traits<T*> {
  using iterator_category = random_access_iterator_tag;
  using value_type = remove_cv_t<T>;
  using difference_type = ptrdiff_t;
  using pointer = T*;
  using reference = T&;
};
}  // namespace std
