// provides: initializer_list
// std::initializer_list. The compiler fills its two fields.
namespace std {
template <class T>
class initializer_list {
  const T* __first;
  size_t __count;

 public:
  using value_type = T;
  using reference = const T&;
  using const_reference = const T&;
  using size_type = size_t;
  using iterator = const T*;
  using const_iterator = const T*;

  constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
  constexpr size_t size() const noexcept { return __count; }
  constexpr const T* begin() const noexcept { return __first; }
  constexpr const T* end() const noexcept { return __first + __count; }
};
}  // namespace std
