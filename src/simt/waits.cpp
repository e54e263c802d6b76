#include "simt/waits.h"

#include <algorithm>

#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::Op;

// All that can make a loop wait (waiting_loops.cpp).
bool may_poll(const ir::Instruction& instruction) {
  const Op op = instruction.op;
  return reads_fresh(instruction) || op == Op::Fence || op == Op::Sleep || op == Op::WarpBarrier;
}

uint8_t kinds_of(const ir::Instruction& instruction) {
  if (instruction.op == Op::Barrier) return kWaitsForBlock;
  if (instruction.op == Op::Matrix || ir::has_property(instruction.op, ir::kWarpSync)) return kWaitsForWarp;
  return may_poll(instruction) ? kReadsFresh : 0;
}

}  // namespace

Waits::Waits(const ir::Module& module, const ir::CallGraph& calls)
    : module_(module), calls_(calls), kinds_(module.functions.size()) {
  for (size_t index = 0; index < kinds_.size(); ++index) {
    const ir::Function& function = module.functions[index];
    for (const ir::Block& block : function.blocks)
      for (const ir::Value value : block.body) kinds_[index] |= kinds_of(function[value]);
  }
  add_those_of_callees();
  for (size_t index = 0; index < kinds_.size(); ++index) {
    if ((kinds_[index] & kReadsFresh) == 0) continue;
    const ir::Function& function = module.functions[index];
    const ir::Dominators dominators(function);
    const std::vector<Waiting> loops = of_loops(function, dominators, ir::LoopForest(function, dominators));
    if (std::ranges::any_of(loops, [](Waiting loop) { return loop != Waiting::Never; })) kinds_[index] |= kWaitsInLoop;
  }
  add_those_of_callees();
}

void Waits::add_those_of_callees() {
  for (bool changed = true; changed;) {
    changed = false;
    for (const uint32_t index : calls_.callees_first()) {
      if (calls_.callees(index).empty()) continue;
      const ir::Function& function = module_.functions[index];
      const uint8_t before = kinds_[index];
      for (const ir::Block& block : function.blocks)
        for (const ir::Value value : block.body)
          if (function[value].op == Op::Call) kinds_[index] |= of_call(function, function[value]);
      changed |= kinds_[index] != before;
    }
  }
}

uint8_t Waits::of_call(const ir::Function& caller, const ir::Instruction& call) const {
  uint8_t kinds = 0;
  for (const uint32_t callee : possible_callees(caller, call)) kinds |= kinds_[callee];
  return kinds;
}

std::vector<Waiting> Waits::of_loops(const ir::Function& function, const ir::Dominators& dominators,
                                     const ir::LoopForest& loops) const {
  return find_waiting_loops(function, dominators, loops,
                            [&](const ir::Instruction& call) { return (of_call(function, call) & kReadsFresh) != 0; });
}

}  // namespace wavecc::simt
