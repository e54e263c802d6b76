// Moves data between registers and addresses that are known to be good.
#pragma once

#include "runtime/emu/step.h"

namespace wavecc::emu {

// For a load or a store.
Mover mover_of(const isa::OpInfo& info);

}  // namespace wavecc::emu
