// Writes the stores and loads of the values that have been chosen for spilling.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/machine_ir.h"
#include "regalloc/coalesce.h"

namespace wavecc::regalloc {

struct Victim {
  enum class Fate : uint8_t { Stays, Stored, Remade };

  Fate fate = Fate::Stays;
  machine::Operand constant;  // what a remade one holds
};

// `victims` is by group. `room` says for each point how many registers are free once the victims have given theirs up
// and the instruction there has its operands. Gives the temporaries that still need a place in memory.
std::vector<machine::TempId> insert_spill_code(machine::Function& function, const Groups& groups,
                                               const std::vector<Victim>& victims, std::vector<int> room);

}  // namespace wavecc::regalloc
