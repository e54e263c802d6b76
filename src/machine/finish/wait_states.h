// The rules of GFX8 and GFX9 on how many wait states must separate two instructions.
#pragma once

#include "isa/instruction.h"

namespace wavecc::machine {

// Each instruction between the two counts as one wait state, and s_nop N as N + 1.
unsigned wait_states_between(const isa::Instruction& first, const isa::Instruction& second, const isa::Target& target);

// The most that wait_states_between gives for this second instruction, unless the first is a matrix instruction.
unsigned most_wait_states_before(const isa::Instruction& second, const isa::Target& target);
inline constexpr unsigned kMaxWaitStatesAfterMatrix = 19;

}  // namespace wavecc::machine
