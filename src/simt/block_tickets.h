// Scans and sorts have each block wait for those before it, which ends only if those have started. A GPU of several
// dies deals the blocks out to them in turn, and each die starts its own when it has room. So two such kernels can each
// fill a die with blocks that wait for one behind the other's (rocPRIM's manual, on MI300). A block that takes its
// number from a counter as it starts can only wait for blocks that are running or done.
#pragma once

#include "ir/ir.h"
#include "isa/target.h"

namespace wavecc::simt {

// Replaces each BlockId of a kernel, whose callees must by now get theirs from it.
void number_blocks_as_they_start(const ir::Module& module, ir::Function& kernel, const isa::Target& target);

}  // namespace wavecc::simt
