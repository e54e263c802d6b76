// For what the threads in each function of a module may wait, there or in what it calls.
#pragma once

#include <vector>

#include "ir/call_graph.h"
#include "ir/dominators.h"
#include "ir/ir.h"
#include "ir/loops.h"
#include "simt/calls.h"
#include "simt/waiting_loops.h"

namespace wavecc::simt {

enum WaitKind : uint8_t {
  kWaitsForWarp = 1,
  kWaitsForBlock = 2,
  kWaitsInLoop = 4,
  kAnyWait = 7,
  kReadsFresh = 8,  // not a wait, but a caller's loop may make one of it
};

// The functions must be structured. Those that are added to the module later must not be asked about.
class Waits {
 public:
  Waits(const ir::Module& module, const ir::CallGraph& calls);

  // These two give sets of WaitKind.
  uint8_t of_function(uint32_t function) const { return kinds_[function]; }
  uint8_t of_call(const ir::Function& caller, const ir::Instruction& call) const;

  std::vector<uint32_t> possible_callees(const ir::Function& caller, const ir::Instruction& call) const {
    return simt::possible_callees(module_, calls_, caller, call);
  }
  std::vector<Waiting> of_loops(const ir::Function& function, const ir::Dominators& dominators,
                                const ir::LoopForest& loops) const;

 private:
  void add_those_of_callees();

  const ir::Module& module_;
  const ir::CallGraph& calls_;
  std::vector<uint8_t> kinds_;
};

}  // namespace wavecc::simt
