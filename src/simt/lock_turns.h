// A wave of 64 lanes holds two warps, and of the lanes that try a lock with one instruction the same one always wins. A
// warp that keeps taking a lock, to see whether the other has done its part, would then starve that other for ever. On
// NVIDIA's GPUs warps mostly drift apart. Here a lane that has failed tries ahead of the rest on some trips.
#pragma once

#include "ir/ir.h"
#include "simt/waits.h"

namespace wavecc::simt {

// The function must be structured, and stays so.
void let_warps_take_turns_at_locks(ir::Function& function, const Waits& waits);

}  // namespace wavecc::simt
