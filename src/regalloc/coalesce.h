#pragma once

#include <vector>

#include "isa/target.h"
#include "machine/machine_ir.h"
#include "regalloc/live_ranges.h"

namespace wavecc::regalloc {

// Temporaries that will share a register. A group is named by its leader, and the leader's tuple ties it to the groups
// in the neighbouring registers.
struct Groups {
  std::vector<machine::TempId> leader;  // by temporary
  LiveRanges live;                      // a leader has its whole group's ranges, the other members none
};

// Joins the two ends of each copy, innermost loops first, unless they are ever live with different values.
Groups coalesce(const machine::Function& function, bool of_vectors, const isa::Target& target);

}  // namespace wavecc::regalloc
