#pragma once

#include "isa/target.h"
#include "machine/machine_ir.h"
#include "machine/placed_function.h"
#include "regalloc/allocate.h"

namespace wavecc::regalloc {

// Puts registers in place of temporaries, and real instructions in place of copies, calls and the like.
machine::PlacedFunction place_registers(const machine::Function& function, const Allocation& allocation,
                                        unsigned frame_alignment, const isa::Target& target);

}  // namespace wavecc::regalloc
