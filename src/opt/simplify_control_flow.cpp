// Joins blocks that always run together, and bypasses empty ones. No instruction is copied, and loops keep their own
// headers and back edges, so the threads that run an instruction together stay the same.
#include <algorithm>

#include "ir/cfg.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

class ControlFlowSimplifier {
 public:
  explicit ControlFlowSimplifier(Function& function) : function_(function), is_header_(function.blocks.size()) {
    for (BlockId block = 0; block < function.blocks.size(); ++block)
      for (const BlockId successor : function.blocks[block].successors) is_header_[successor] |= successor <= block;
  }

  bool run() {
    bool changed = false;
    for (BlockId block = 0; block < function_.blocks.size(); ++block)
      while (absorb_successor(block)) changed = true;
    replacements_.apply(function_);
    for (BlockId block = function_.blocks.size(); block-- > 1;) {
      if (function_.blocks[block].body.size() != 1) continue;
      changed |= function_[terminator(function_, block)].op == Op::Unreachable ? avoid(block) : bypass(block);
    }
    if (changed) remove_unreachable_blocks(function_);
    return changed;
  }

 private:
  bool absorb_successor(BlockId block) {
    Block& first = function_.blocks[block];
    if (first.successors.size() != 1) return false;
    const BlockId next = first.successors[0];
    Block& second = function_.blocks[next];
    if (second.predecessors.size() != 1) return false;
    first.body.pop_back();
    for (const Value value : second.body) {
      if (function_[value].op == Op::Phi) {
        replacements_.replace(value, function_[value].operands[0]);
      } else {
        function_[value].block = block;
        first.body.push_back(value);
      }
    }
    move_successors(function_, next, block);
    second.body.clear();
    second.predecessors.clear();
    return true;
  }

  // No thread may come here, so a branch that could lead here goes the other way.
  bool avoid(BlockId block) {
    const SmallVector<BlockId, 2> predecessors = function_.blocks[block].predecessors;
    for (const BlockId predecessor : predecessors) remove_edge(function_, predecessor, block);
    return !predecessors.empty();
  }

  bool bypass(BlockId block) {
    if (function_.blocks[block].successors.size() != 1 || is_header_[block]) return false;
    const BlockId target = function_.blocks[block].successors[0];
    if (is_header_[target]) return false;
    bool changed = false;
    const SmallVector<BlockId, 2> predecessors = function_.blocks[block].predecessors;
    for (const BlockId predecessor : predecessors) {
      auto agrees = [&](Value phi) {
        return incoming_value(function_, phi, predecessor) == incoming_value(function_, phi, block);
      };
      if (!function_.blocks[predecessor].successors.contains(target)) {
        redirect_edge(function_, predecessor, block, target);
        for (const Value phi : phis(function_, target))
          function_[phi].operands.push_back(incoming_value(function_, phi, block));
        changed = true;
      } else if (std::ranges::all_of(phis(function_, target), agrees)) {
        remove_edge(function_, predecessor, block);
        changed = true;
      }
    }
    if (function_.blocks[block].predecessors.empty()) remove_edge(function_, block, target);
    return changed;
  }

  Function& function_;
  std::vector<uint8_t> is_header_;
  Replacements replacements_;
};

}  // namespace

bool simplify_control_flow(Function& function, const Context&) {
  bool changed = false;
  for (int round = 0; round < 4 && function.blocks.size() > 1 && ControlFlowSimplifier(function).run(); ++round)
    changed = true;
  return changed;
}

}  // namespace wavecc::opt
