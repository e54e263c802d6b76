#pragma once

#include "ir/ir.h"

namespace wavecc::simt {

// Rewrites the calls that inlining left so that each needs nothing but the argument registers and one target:
// - the launch values that called functions read (thread_id and the like) become further parameters;
// - arguments beyond the registers go through the caller's stack, and those parameters become Void;
// - a call through a pointer is repeated for each target that the wave's lanes hold.
void prepare_calls(ir::Module& module);

}  // namespace wavecc::simt
