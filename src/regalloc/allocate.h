// Register allocation: phis become copies, copies are coalesced, the excess is spilled and the rest is assigned.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/target.h"
#include "machine/machine_ir.h"

namespace wavecc::regalloc {

struct Allocation {
  std::vector<uint16_t> registers;  // by temporary; meaningless for a spilled one
  unsigned scalar_slots = 0;
  unsigned vector_slots = 0;

  // The VGPRs whose lanes hold the spilled SGPRs.
  unsigned lane_registers(const isa::Target& target) const {
    return (scalar_slots + target.wave_size - 1) / target.wave_size;
  }
};

// Uses at most `vgpr_limit` VGPRs, the lane registers included. Throws InputError if that is too few.
Allocation allocate_registers(machine::Function& function, const isa::Target& target, unsigned vgpr_limit);

}  // namespace wavecc::regalloc
