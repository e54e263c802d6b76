// The guards against runaway recursion and growth. docs/language.md states the limits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/source_location.h"

namespace wavecc::sema {

inline constexpr unsigned kMaxNesting = 1024;
inline constexpr unsigned kMaxTreeDepth = 16384;
inline constexpr unsigned kMaxInstantiationDepth = 1024;
inline constexpr unsigned kMaxInstantiations = 500'000;
inline constexpr size_t kMaxPackLength = 65536;
inline constexpr size_t kMaxExpressions = 16'000'000;

// Each throws InputError at its limit. That is no Rejection, so that nothing takes it for a substitution failure and
// tries again.
class Limits {
 public:
  Limits();

  // For whatever has recursed: throws if the native stack is nearly used up.
  void check_stack(SourceLocation where);
  // Long argument lists count for more, as they take more memory.
  void count_instantiation(SourceLocation where, size_t arguments);
  void count_expression(SourceLocation where);
  void enter_instantiation(SourceLocation where);
  void leave_instantiation() { --instantiation_depth_; }

 private:
  unsigned instantiation_depth_ = 0;
  unsigned instantiations_ = 0;
  size_t expressions_ = 0;
  uintptr_t stack_checked_to_ = 0;
  bool knows_stack_limit_ = false;
};

}  // namespace wavecc::sema
