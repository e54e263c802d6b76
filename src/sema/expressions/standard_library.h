// Which functions of the host's standard library device code may call, though they are not marked for it.
#pragma once

#include "sema/context.h"

namespace wavecc::sema {

// Whether the code at the cursor is the host's standard library's. There, what would throw ends the kernel.
bool is_in_standard_library(const Context& context);

// For a host function that is not constexpr. It may be called if our own headers have its like, so that a kernel means
// the same with and without a host compiler. So may the inline helpers that the standard library calls in its turn.
bool may_run_on_device(const Context& context, const Function& function);

}  // namespace wavecc::sema
