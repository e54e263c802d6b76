// Finds atomic instructions that would be lost on their way to the host's memory or another GPU's.
#pragma once

#include "runtime/emu/check/findings.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

void check_bus_atomic(const Wave& wave, const Step& step, const MemoryAccess& access, Findings& findings);

}  // namespace wavecc::emu
