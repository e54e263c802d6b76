// The handlers that run a step's VectorOperations.
#pragma once

#include "runtime/emu/step.h"

namespace wavecc::emu {

// Gives the step the quickest handler that does all that its operations need.
void choose_vector_handler(Step& step, const isa::Target& target);

// gfx115x: runs the operation on one lane, and puts the result in `step.scalar.dst` or in SCC.
void run_scalar_float(Wave& wave, const Step& step);

// Moves src[0] between lanes as DPP says. Returns the lanes of `exec` that may still write a result.
uint64_t gather_dpp_source(const Wave& wave, const Step& step, std::array<std::array<Row, 2>, 2>& halves);

}  // namespace wavecc::emu
