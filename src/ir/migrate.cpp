#include "ir/migrate.h"

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/loops.h"

namespace wavecc::ir {
namespace {

// A ballot that was to be masked had an immediate.
std::optional<Op> sync_for(const Instruction& instruction) {
  if (instruction.op == Op::Shuffle) return Op::ShuffleSync;
  if (instruction.op == Op::WarpBarrier) return Op::WarpSync;
  if (instruction.op == Op::Ballot && instruction.immediate != 0) return Op::BallotSync;
  return std::nullopt;
}

class MaskGiver {
 public:
  explicit MaskGiver(Function& function) : function_(function), dominators_(function), loops_(function, dominators_) {}

  void run() {
    std::vector<BlockId> anchors(function_.blocks.size());
    std::vector<Value> masks(function_.blocks.size());  // by anchor
    Builder builder(function_);
    for (const BlockId block : dominators_.order()) {
      const BlockId above = dominator_in_same_loop(block);
      const BlockId anchor = anchors[block] = above != kNoBlock && all_come(above, block) ? anchors[above] : block;
      for (const Value value : std::vector(function_.blocks[block].body)) {
        const std::optional<Op> op = sync_for(function_[value]);
        if (!op) continue;
        if (!masks[anchor]) {
          builder.insert_at(anchor, phis(function_, anchor).size());
          masks[anchor] = builder.emit(Op::Ballot, Type::I32, {builder.boolean(true)});
        }
        Instruction& sync = function_[value];
        sync.op = *op;
        sync.immediate = 0;
        sync.operands.push_back(masks[anchor]);
        std::rotate(sync.operands.begin(), sync.operands.end() - 1, sync.operands.end());
      }
    }
  }

 private:
  BlockId dominator_in_same_loop(BlockId block) const {
    if (loops_.is_header(block)) return kNoBlock;
    BlockId above = dominators_.parent(block);
    while (above != kNoBlock && loops_.loop_of(above) != loops_.loop_of(block)) above = dominators_.parent(above);
    return above;
  }

  // Whether each thread that runs `from` comes to `to` on the same trip of their loop, unless it just leaves the
  // kernel.
  bool all_come(BlockId from, BlockId to) const {
    std::unordered_set<BlockId> seen{from, to};
    for (std::vector<BlockId> work{from}; !work.empty();) {
      const Block& block = function_.blocks[work.back()];
      work.pop_back();
      const bool just_leaves = function_.is_kernel && block.body.size() == 1;
      if (block.successors.empty() && !just_leaves) return false;
      for (const BlockId next : block.successors) {
        if (next != to && dominators_.dominates(next, from)) return false;
        if (!seen.insert(next).second) continue;
        const bool is_later = dominators_.order_index(next) > dominators_.order_index(to);
        if (is_later && !function_.blocks[next].successors.empty()) return false;
        work.push_back(next);
      }
    }
    return true;
  }

  Function& function_;
  const Dominators dominators_;
  const LoopForest loops_;
};

}  // namespace

void migrate_from_version_1(Module& module) {
  for (Function& function : module.functions)
    if (std::ranges::any_of(function.instructions, [](const Instruction& old) { return sync_for(old).has_value(); }))
      MaskGiver(function).run();
}

}  // namespace wavecc::ir
