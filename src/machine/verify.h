// Checks what the passes over machine IR assume. The encoder checks the hardware's own rules on operands, later.
#pragma once

#include <string>

#include "isa/target.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {

// The first fault, in words; empty if there is none.
std::string find_fault(const Function& function, const isa::Target& target);

}  // namespace wavecc::machine
