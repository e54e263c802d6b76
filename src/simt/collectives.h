// What a warp sync does once its threads have met.
#pragma once

#include <span>

#include "ir/ir.h"
#include "simt/writer.h"

namespace wavecc::simt {

inline bool is_aligned(const ir::Instruction& sync) {
  return sync.op != ir::Op::ReduceSync && (sync.immediate & ir::kAligned) != 0;
}

// Writes it for the active lanes, whose masks may differ. Gives its result, if it has one.
ir::Value write_collective(Writer& writer, const ir::Instruction& sync);

// Does so for every warp sync of a structured function, which is right where they have met already.
void lower_syncs_in_lockstep(ir::Function& function);

}  // namespace wavecc::simt
