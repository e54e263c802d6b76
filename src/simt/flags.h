// LDS has no volatile or atomic form of a load or store, so a checker of the machine code would take a flag there for a
// race. The shortest of pauses, which is harmless where threads wait anyway, goes before such an access to tell it.
#pragma once

#include "ir/call_graph.h"
#include "ir/ir.h"
#include "simt/waits.h"

namespace wavecc::simt {

// An atomic load, or the addition of nothing by which programs also read a flag.
bool only_reads_flag(const ir::Function& function, const ir::Instruction& atomic);

// In all that is run by a kernel with a loop that may wait.
void pause_before_flags(ir::Module& module, const ir::CallGraph& calls, const Waits& waits);

}  // namespace wavecc::simt
