// provides: align_val_t nothrow nothrow_t
// The types by which a new-expression chooses an allocation function.
namespace std {
enum class align_val_t : size_t {};
struct nothrow_t {
  explicit nothrow_t() = default;
};
constexpr nothrow_t nothrow{};
}  // namespace std
