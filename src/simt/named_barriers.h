// PTX's barriers with ids and counts. The hardware has one barrier, for the whole block, so these count in LDS.
#pragma once

#include "ir/ir.h"

namespace wavecc::simt {

// Leaves no NamedBarrier: one that waits for the whole block and gives nothing is the hardware's, unless its id is
// also used in another way. The rest become warp syncs, atomics and a loop that waits.
void expand_named_barriers(ir::Module& module);

}  // namespace wavecc::simt
