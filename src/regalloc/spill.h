#pragma once

#include "machine/machine_ir.h"
#include "regalloc/coalesce.h"

namespace wavecc::regalloc {

// The most groups that are live at one point.
unsigned peak_pressure(const Groups& groups);

// Spills every group that is live across a call, and the cheapest of the others until no more than `limit` are live
// anywhere. A spilled value is stored where it is defined and loaded where it is used; a constant is made again.
// `slot_count` grows by the slots taken. Returns whether anything changed, in which case `groups` is out of date.
bool spill(machine::Function& function, const Groups& groups, unsigned limit, unsigned& slot_count);

}  // namespace wavecc::regalloc
