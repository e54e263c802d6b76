// Gives each atomic the form in which a wave runs it.
#pragma once

#include "ir/ir.h"
#include "isa/target.h"

namespace wavecc::simt {

// - Lanes that update one address do so through a single access.
// - What the target has no instruction for becomes a loop of compare-exchanges.
// - So does, at run time, what the bus cannot carry, unless the address is in the GPU's own memory.
// The functions must be structured, and their threads in lockstep. None of these loops waits for another thread.
void lower_atomics(ir::Module& module, const isa::Target& target);

}  // namespace wavecc::simt
