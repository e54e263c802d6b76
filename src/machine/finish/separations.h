// The hazards of RDNA that one particular instruction in between removes.
#pragma once

#include "isa/instruction.h"
#include "machine/finish/look_back.h"

namespace wavecc::machine {

// Inserts whatever must come before `next`. `present_flags` are the OpFlags of all the function's instructions.
void separate(LookBack& code, const isa::Instruction& next, uint32_t present_flags, const isa::Target& target);

// What must lie between an access to LDS and one to memory, if a branch does and Hazards says so.
isa::Instruction wait_for_stores();

}  // namespace wavecc::machine
