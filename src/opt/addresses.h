// Takes addresses apart.
#pragma once

#include "opt/passes.h"

namespace wavecc::opt {

// The address that is left once constants added to it are taken off, and their sum.
struct OffsetAddress {
  Value base;
  int64_t offset = 0;
};
OffsetAddress split_offset(const Function& function, Value address);
// The pointer that is left once everything added to it is taken off.
Value underlying_pointer(const Function& function, Value address);
// Whether this is the address of the arguments, or of a variable that no kernel writes.
bool is_constant_memory(const Module& module, const Instruction& object);
// Whether a load cannot fault wherever it is put: its address is a fixed place in a variable, a slot or the arguments.
bool is_safe_to_speculate(const Module& module, const Function& function, const Instruction& load, Value address);

}  // namespace wavecc::opt
