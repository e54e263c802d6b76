// provides: index_sequence index_sequence_for integer_sequence make_index_sequence make_integer_sequence
// Sequences of integers.
namespace std {
template <class T, T... Values>
struct integer_sequence {
  using value_type = T;
  static constexpr size_t size() noexcept { return sizeof...(Values); }
};
template <size_t... Values>
using index_sequence = integer_sequence<size_t, Values...>;
template <class T, T Count>
using make_integer_sequence = integer_sequence<T, __integer_pack(Count)...>;
template <size_t Count>
using make_index_sequence = make_integer_sequence<size_t, Count>;
template <class... Types>
using index_sequence_for = make_index_sequence<sizeof...(Types)>;
}  // namespace std
