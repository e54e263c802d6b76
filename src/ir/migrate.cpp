#include "ir/migrate.h"

#include <algorithm>
#include <vector>

#include "ir/dominators.h"
#include "ir/loops.h"

namespace wavecc::ir {
namespace {

struct Successor {
  Op old_op;
  Op op;
};
constexpr Successor kSuccessors[] = {
    {Op::Shuffle, Op::ShuffleSync}, {Op::Ballot, Op::BallotSync}, {Op::WarpBarrier, Op::WarpSync}};

// A ballot that was to be masked had an immediate.
bool was_sync(const Instruction& instruction, Op op) {
  return instruction.op == op && (op != Op::Ballot || instruction.immediate != 0);
}

void give_masks(Function& function, Successor successor) {
  const Dominators dominators(function);
  const LoopForest loops(function, dominators);
  const auto order = dominators.order();
  std::vector<bool> has_sync_below(function.blocks.size());
  for (size_t index = order.size(); index-- > 1;) {
    const BlockId block = order[index];
    if (std::ranges::any_of(function.blocks[block].body,
                            [&](Value value) { return was_sync(function[value], successor.old_op); }))
      has_sync_below[block] = true;
    if (has_sync_below[block]) has_sync_below[dominators.parent(block)] = true;
  }
  const Value whole_warp = function.leaf(Op::Constant, Type::I32, UINT32_MAX);
  std::vector<bool> is_in_paired_arm(function.blocks.size());
  for (const BlockId block : order.subspan(1)) {
    const BlockId head = dominators.parent(block);
    const auto& arms = function.blocks[head].successors;
    auto is_paired = [&](BlockId arm) {
      return has_sync_below[arm] && function.blocks[arm].predecessors.size() == 1 &&
             loops.loop_of(arm) == loops.loop_of(head);
    };
    is_in_paired_arm[block] =
        is_in_paired_arm[head] || (arms.size() == 2 && arms.contains(block) && std::ranges::all_of(arms, is_paired));
    if (!is_in_paired_arm[block]) continue;
    for (const Value value : function.blocks[block].body) {
      Instruction& sync = function[value];
      if (!was_sync(sync, successor.old_op)) continue;
      sync.op = successor.op;
      sync.immediate = 0;
      sync.operands.push_back(whole_warp);
      std::rotate(sync.operands.begin(), sync.operands.end() - 1, sync.operands.end());
    }
  }
}

}  // namespace

void migrate_from_version_1(Module& module) {
  for (Function& function : module.functions) {
    for (const Successor successor : kSuccessors) {
      auto is_old_sync = [&](const Instruction& instruction) { return was_sync(instruction, successor.old_op); };
      if (std::ranges::count_if(function.instructions, is_old_sync) > 1) give_masks(function, successor);
    }
  }
}

}  // namespace wavecc::ir
