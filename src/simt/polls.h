// A short pause before each look at a flag in LDS leaves the unit to the wave that is to set it. It is also how the
// emulator's checker tells a flag from a race.
#pragma once

#include "ir/call_graph.h"
#include "ir/ir.h"
#include "simt/waits.h"

namespace wavecc::simt {

// A poll is a volatile or atomic load in a loop that may wait, or in a function that such a loop calls.
void pause_before_polls(ir::Module& module, const ir::CallGraph& calls, const Waits& waits);

}  // namespace wavecc::simt
