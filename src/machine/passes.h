// The passes over machine instructions that run before registers are allocated.
#pragma once

#include "isa/target.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {

// Removes instructions and phis that nothing observable depends on.
void remove_dead_code(Function& function);

// Lets an instruction read another lane's value itself, instead of through a DPP move.
void fold_lane_moves(Function& function, const isa::Target& target);

// Does two f32 additions, multiplications or multiply-adds with one instruction, where the target can.
void pack_float_operations(Function& function, const isa::Target& target);
void fold_literals(Function& function, const isa::Target& target);

// Lets an instruction read a byte or a half of a register itself, instead of through a shift or a mask.
void fold_parts(Function& function, const isa::Target& target);

// Reorders the blocks that would spill, or cost many waves, so that fewer values are live.
void lower_pressure(Function& function, const isa::Target& target, unsigned vgpr_limit);

// Starts loads early and fills stalls, with only the registers that cost no occupancy.
void schedule(Function& function, const isa::Target& target, unsigned vgpr_limit);

}  // namespace wavecc::machine
