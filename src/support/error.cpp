#include "support/error.h"

#include "support/format.h"

namespace wavecc {

void fail_invariant(const char* what, const char* file, int line) {
  throw InternalError(formatted("{}:{}: {}", file, line, what));
}

}  // namespace wavecc
