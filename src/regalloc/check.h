#pragma once

#include "isa/target.h"
#include "machine/machine_ir.h"
#include "regalloc/allocate.h"

namespace wavecc::regalloc {

// Proves that on every path each operand's register or slot holds the value that the operand names, and that tuples
// are consecutive and aligned. It follows values through copies and spills, and shares nothing with the allocator's
// live ranges. Throws InternalError otherwise.
void check_allocation(const machine::Function& function, const Allocation& allocation, const isa::Target& target);

}  // namespace wavecc::regalloc
