// provides: max_align_t nullptr_t
// The rarer types of <cstddef>.
typedef decltype(nullptr) nullptr_t;
struct max_align_t {
  long long __integer;
  long double __floating;
};

namespace std {
using ::max_align_t, ::nullptr_t;
}  // namespace std
