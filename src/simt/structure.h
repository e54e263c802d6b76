#pragma once

#include "ir/ir.h"

namespace wavecc::simt {

// Gives a reducible function the shape that the flow plan relies on:
// - one block returns, and every block can reach it; in a kernel it does nothing else;
// - each loop has a preheader and one latch, and both end with a jump;
// - no phi is an I1, since a lane mask cannot be merged lane by lane as cheaply as a VGPR;
// - blocks are numbered in the order in which the wave visits them: after their predecessors, with each loop unbroken
//   and each block directly followed by those it dominates.
void structure_control_flow(ir::Function& function);

// Mends the third of these alone, and changes no block's number.
void widen_boolean_phis(ir::Function& function);

}  // namespace wavecc::simt
