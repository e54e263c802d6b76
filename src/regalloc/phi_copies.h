#pragma once

#include "machine/machine_ir.h"

namespace wavecc::regalloc {

// Puts the function in conventional SSA form. Each phi becomes a carrier: a temporary that every predecessor sets as
// it ends and that the phi's block copies as it starts. Carriers are new, so no edge needs splitting and no copies
// need to happen at once; coalescing then removes nearly all of them.
void replace_phis_with_copies(machine::Function& function);

}  // namespace wavecc::regalloc
