#pragma once

#include "ir/ir.h"

namespace wavecc::isel {

// Lets the threads of one warp contend for a spin lock. A lane that leaves a loop normally waits for the others, but
// they may be waiting for it to release the lock. So after each later atomic or volatile store, an edge that is never
// taken leads back to the loop: the critical section is then part of the loop, and runs before the others try again.
// Only loops that wait on an atomic or volatile read of one address change. Each loop must have a single latch.
void extend_spin_loops(ir::Function& function);

}  // namespace wavecc::isel
