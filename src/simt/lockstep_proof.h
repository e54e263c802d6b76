// Proves that running a function in lockstep (flow_plan.h) means the same as running each thread by itself.
//
// The two differ only if a thread waits for one that lockstep holds back at a later block. So at each sync and each
// waiting loop, the proof asks what the lanes that are held back could go on to do before they too must wait.
#pragma once

#include <optional>
#include <vector>

#include "ir/ir.h"
#include "ir/value_facts.h"
#include "simt/waits.h"

namespace wavecc::simt {

enum class Doubt : uint8_t { WarpSync, Barrier, Loop, CallThroughPointer };

// A place where the proof fails.
struct Conflict {
  Doubt doubt = Doubt::WarpSync;
  SourceLocation location;  // in a called function, if the fault lies there
  ir::BlockId block = 0;
};

// By function: its first conflict, which may be a call of a function that has one.
std::vector<std::optional<Conflict>> find_conflicts(const ir::Module& module, const ir::CallGraph& calls,
                                                    const Waits& waits, unsigned wave_size, ir::LaunchShape shape);

}  // namespace wavecc::simt
