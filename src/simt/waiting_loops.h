// Finds the loops that may go round until another thread does something.
#pragma once

#include <functional>
#include <vector>

#include "ir/dominators.h"
#include "ir/ir.h"
#include "ir/loops.h"

namespace wavecc::simt {

enum class Waiting : uint8_t {
  Never,
  Seldom,  // it looks at another place on each trip, or counts: more likely a search or a queue than a wait
  Often,
};

// Whether a call may give, or leave in memory, something that another thread has just written.
using CallReadsFresh = std::function<bool(const ir::Instruction& call)>;

bool reads_fresh(const ir::Instruction& instruction);

// By loop, for a structured function. Only Never is a promise.
std::vector<Waiting> find_waiting_loops(const ir::Function& function, const ir::Dominators& dominators,
                                        const ir::LoopForest& loops, const CallReadsFresh& call_reads_fresh);

}  // namespace wavecc::simt
