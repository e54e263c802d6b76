// The part of a host function that its uses of kernel templates depend on, judged by its tokens alone. The rest mostly
// needs the host's headers, which a survey would rather not read.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "lexer/token.h"

namespace wavecc::sema {

using Words = std::unordered_set<const Identifier*>;

class HostSlice {
 public:
  // Keeps the statements of `body` that name a lead, and whatever may declare a name that is kept. Throws
  // NeedsFullHeaders if an unread macro is kept.
  void add_function(const Token* body, const Words& leads);

  // The end of the statement or initializer that starts here if it is left out, or else null.
  const Token* end_of_omitted(const Token* first) const;

 private:
  class Slicer;

  std::unordered_map<const Token*, const Token*> omitted_;
};

}  // namespace wavecc::sema
