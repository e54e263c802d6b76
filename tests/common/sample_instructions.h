// Legal instructions with varied operands and modifiers, for every row of the table.
#pragma once

#include <vector>

#include "isa/instruction.h"

namespace wavecc::testing {

// Always the same for one target. A row that no legal instruction was found for is missing from the result.
std::vector<isa::Instruction> sample_instructions(const isa::Target& target, unsigned per_row);

// A target of each instruction set.
std::vector<const isa::Target*> distinct_targets();

}  // namespace wavecc::testing
