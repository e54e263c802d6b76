// The parts of lambdas in host code, found from tokens alone, for the host rewriter and the device
// pass alike. Everything else about a declaration comes from the skimmer.
#pragma once

#include <optional>
#include <vector>

#include "lexer/token.h"
#include "skim/skimmer.h"

namespace wavecc::sema::outline {

// Whether `T name(...)` can only declare a function, whatever the names in it mean.
bool is_certainly_function(const skim::Item& item);

// One element of a lambda's introducer, other than a default.
struct Capture {
  const Token* first = nullptr;
  const Token* name = nullptr;  // an identifier or `this`
  const Token* end = nullptr;
  bool has_initializer = false;
  bool is_pack = false;
};

struct Lambda {
  bool has(skim::Keywords wanted) const { return (keywords & wanted) != 0; }
  bool captures_by_reference() const;

  const Token* introducer = nullptr;
  const Token* capture_default = nullptr;  // the `=` or `&`
  std::vector<Capture> captures = {};
  skim::Keywords keywords = 0;
  const Token* template_header = nullptr;  // its `<`
  const Token* parameters = nullptr;
  const Token* result = nullptr;  // after the arrow
  const Token* end_of_result = nullptr;
  const Token* body = nullptr;
};

// Nothing unless a lambda starts at this token.
std::optional<Lambda> read_lambda(const Token* introducer);
// Whether this is the `[` of a lambda that is marked __device__. It looks at no earlier token.
bool starts_device_lambda(const Token* token);
// Whether host code may know the result of a lambda that is only __device__. As with nvcc, that takes a trailing result
// type which needs neither the body nor the parameters.
bool shows_result_type(const Lambda& lambda, skim::Skimmer& skimmer);

}  // namespace wavecc::sema::outline
