// The passes over machine instructions that run before registers are allocated.
#pragma once

#include "isa/target.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {

// Removes instructions and phis that nothing observable depends on.
void remove_dead_code(Function& function);

// Lets an instruction read another lane's value itself, instead of through a DPP move.
void fold_lane_moves(Function& function, const isa::Target& target);

// Joins two LDS loads, or two stores, from one base register into one instruction with two offsets.
void pair_shared_accesses(Function& function);

// Issues loads earlier, so that their latencies overlap, with only the registers that cost no occupancy.
void hoist_loads(Function& function, const isa::Target& target, unsigned vgpr_limit);

}  // namespace wavecc::machine
