// Each group of instructions fills in its own steps, whose operands are already located in `scalar` and the rows.
// These return false for an instruction that is not theirs.
#pragma once

#include "runtime/emu/step.h"

namespace wavecc::emu {

class Kernel;

bool prepare_scalar_alu(Step& step);
bool prepare_control(Step& step);
bool prepare_vector_alu(Step& step, Kernel& kernel);
bool prepare_cross_lane(Step& step, const isa::Target& target);
bool prepare_matrix(Step& step);
bool prepare_memory(Step& step);

// An empty operand reads as 0 and discards what is written to it.
ScalarSource scalar_source(const isa::Operand& operand, unsigned dwords);
ScalarTarget scalar_target(const isa::Operand& operand);

// How many times an MFMA goes through the matrix unit.
unsigned matrix_passes(const Step& step, const isa::Target& target);

// Fills in `unit`, `counters`, `reads` and `writes`.
void describe_effects(Step& step, const isa::Target& target);

}  // namespace wavecc::emu
