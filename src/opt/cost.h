// Rough counts of the machine instructions that IR turns into, for weighing growth and speculation.
#pragma once

#include <span>

#include "opt/passes.h"

namespace wavecc::opt {

unsigned cost_of(const Function& function, const Instruction& instruction);
size_t cost_of(const Function& function, std::span<const BlockId> blocks);
size_t cost_of(const Function& function);

}  // namespace wavecc::opt
