#pragma once

#include "isa/target.h"
#include "machine/machine_ir.h"
#include "machine/placed_function.h"
#include "regalloc/allocate.h"

namespace wavecc::regalloc {

// Puts registers in place of temporaries, and real instructions in place of copies, calls and the like. Spills may go
// to AGPRs, as long as both kinds together stay within `combined_limit`.
machine::PlacedFunction place_registers(const machine::Function& function, const Allocation& allocation,
                                        unsigned frame_alignment, unsigned combined_limit, const isa::Target& target);

}  // namespace wavecc::regalloc
