#include "sema/limits.h"

#include <utility>

#include "support/error.h"
#include "support/format.h"
#include "support/threads.h"

namespace wavecc::sema {

namespace {

// Any thread has this much to spare, so small programs never pay for asking where the stack ends.
constexpr uintptr_t kStackTakenOnTrust = 128 << 10;
constexpr uintptr_t kStackReserve = 256 << 10;

uintptr_t stack_position() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

}  // namespace

Limits::Limits() : stack_checked_to_(stack_position() - kStackTakenOnTrust) {}

void Limits::check_stack(SourceLocation where) {
  if (stack_position() > stack_checked_to_) return;
  if (!std::exchange(knows_stack_limit_, true)) stack_checked_to_ = lowest_stack_address() + kStackReserve;
  if (stack_position() <= stack_checked_to_) throw InputError("declarations depend on each other too deeply", where);
}

void Limits::count_instantiation(SourceLocation where, size_t arguments) {
  constexpr size_t kArgumentsWorthOne = 8;
  instantiations_ += 1 + arguments / kArgumentsWorthOne;
  if (instantiations_ <= kMaxInstantiations) return;
  throw InputError(formatted("more than {} template instantiations", kMaxInstantiations), where);
}

void Limits::count_expression(SourceLocation where) {
  if (++expressions_ <= kMaxExpressions) return;
  throw InputError(formatted("device code has more than {} expressions", kMaxExpressions), where);
}

void Limits::enter_instantiation(SourceLocation where) {
  if (++instantiation_depth_ <= kMaxInstantiationDepth) return;
  throw InputError(formatted("recursive template instantiation exceeded maximum depth of {}", kMaxInstantiationDepth),
                   where);
}

}  // namespace wavecc::sema
