#pragma once

#include <array>
#include <vector>

#include "machine/machine_ir.h"

namespace wavecc::machine {

// How many SGPRs (first) and VGPRs each block needs at its busiest. It errs upwards: a temporary counts from its
// definition to its last use in block order, and to the end of any loop that it is used in but comes from outside of.
std::vector<std::array<int, 2>> estimate_pressure(const Function& function);

}  // namespace wavecc::machine
