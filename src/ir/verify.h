// Checks the IR's invariants: edges, phis, operand types, and definitions that dominate their uses.
#pragma once

#include <string>

#include "ir/ir.h"

namespace wavecc::ir {

// The first fault, in words, or nothing. Blocks that cannot be reached need only be well formed.
std::string find_fault(const Module& module, const Function& function);

// These throw InternalError, with the fault and the function's text.
void verify(const Module& module, const Function& function);
void verify(const Module& module);

}  // namespace wavecc::ir
