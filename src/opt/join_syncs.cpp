// From sm_70 on, threads in the two arms of a branch meet at a barrier, shuffle or vote even though each arm has its
// own call. A wave runs one arm after the other, so the arms are joined round one such operation and then part again.
// Where the calls name separate lanes this changes no result: each still runs for all the threads of its arm at once.
#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

// Barriers come first, since the others can be paired on either side of one.
constexpr std::array kSyncOps{Op::Barrier, Op::WarpBarrier, Op::Shuffle, Op::Ballot};
// Each pair costs a walk over the function, and each try a walk over an arm.
constexpr int kMostPairs = 256;
constexpr int kMostTries = 8;
constexpr int kLargestUniformCondition = 64;

unsigned sync_bit(const Instruction& instruction) {
  return is_sync(instruction) ? 1U << (std::ranges::find(kSyncOps, instruction.op) - kSyncOps.begin()) : 0;
}

std::vector<uint8_t> syncs_by_block(const Function& function) {
  std::vector<uint8_t> bits(function.blocks.size());
  for (BlockId block = 0; block < bits.size(); ++block)
    for (const Value value : function.blocks[block].body) bits[block] |= sync_bit(function[value]);
  return bits;
}

bool is_plainly_uniform(const Function& function, Value value, int& budget) {
  const Instruction& instruction = function[value];
  const Op op = instruction.op;
  if (--budget < 0 || op == Op::Parameter || op == Op::StackAddress || op == Op::ThreadId || op == Op::LaneId)
    return false;
  return (has_property(op, kLeaf) || has_property(op, kPure) || op == Op::Load) &&
         std::ranges::all_of(instruction.operands,
                             [&](Value operand) { return is_plainly_uniform(function, operand, budget); });
}

struct Pair {
  Value condition;
  std::array<Value, 2> syncs;
};

class PairFinder {
 public:
  PairFinder(const Function& function, const std::vector<uint8_t>& syncs)
      : function_(function), dominators_(function), syncs_(syncs), syncs_below_(syncs) {
    for (BlockId block = syncs.size(); block-- > 1;) syncs_below_[dominators_.parent(block)] |= syncs_below_[block];
  }

  // Inner branches first: joining one can make its operation the first of an outer arm.
  std::optional<Pair> find() {
    for (BlockId head = syncs_.size(); head-- > 0;) {
      const Instruction& branch = function_[terminator(function_, head)];
      const auto& arms = function_.blocks[head].successors;
      if (branch.op != Op::Branch) continue;
      const unsigned in_both = syncs_below_[arms[0]] & syncs_below_[arms[1]];
      if (in_both == 0 || !is_divergent_choice(head)) continue;
      for (unsigned bit = 1; bit <= in_both; bit *= 2) {
        if ((in_both & bit) == 0) continue;
        const Pair pair{branch.operands[0], {first_sync(arms[0], bit), first_sync(arms[1], bit)}};
        if (pair.syncs[0] && pair.syncs[1]) return pair;
      }
    }
    return std::nullopt;
  }

 private:
  // Threads that leave a loop must wait for those that go round again, so an exit is no arm.
  bool is_divergent_choice(BlockId head) {
    const auto& arms = function_.blocks[head].successors;
    if (std::ranges::any_of(arms, [&](BlockId arm) { return function_.blocks[arm].predecessors.size() != 1; }))
      return false;
    if (!loops_) loops_.emplace(function_, dominators_);
    if (std::ranges::any_of(arms, [&](BlockId arm) { return loops_->loop_of(arm) != loops_->loop_of(head); }))
      return false;
    int budget = kLargestUniformCondition;
    return !is_plainly_uniform(function_, function_[terminator(function_, head)].operands[0], budget);
  }

  // Whether every thread of the arm comes to the block unless it stops, and nothing before the block also follows it.
  bool divides_arm(BlockId arm, BlockId middle) const {
    std::unordered_set<BlockId> before;
    for (std::vector<BlockId> work{arm}; !work.empty();) {
      const BlockId block = work.back();
      work.pop_back();
      if (!dominators_.dominates(arm, block)) return false;
      if (block == middle || !before.insert(block).second) continue;
      work.insert(work.end(), function_.blocks[block].successors.begin(), function_.blocks[block].successors.end());
    }
    return std::ranges::all_of(before, [&](BlockId block) {
      return block == arm || std::ranges::all_of(function_.blocks[block].predecessors,
                                                 [&](BlockId from) { return before.contains(from); });
    });
  }

  // The first of its kind that the threads of the arm reach exactly once.
  Value first_sync(BlockId arm, unsigned bit) const {
    const auto order = dominators_.tree_order();
    int tries = 0;
    for (auto at = std::ranges::find(order, arm); at != order.end() && dominators_.dominates(arm, *at); ++at) {
      if ((syncs_[*at] & bit) == 0 || loops_->loop_of(*at) != loops_->loop_of(arm)) continue;
      if (divides_arm(arm, *at))
        return *std::ranges::find(function_.blocks[*at].body, bit,
                                  [&](Value value) { return sync_bit(function_[value]); });
      if (++tries == kMostTries) break;
    }
    return {};
  }

  const Function& function_;
  Dominators dominators_;
  const std::vector<uint8_t>& syncs_;
  std::vector<uint8_t> syncs_below_;  // in all that the block dominates
  std::optional<LoopForest> loops_;
};

// What an arm computed before the join reaches its later uses through a phi.
void carry_values_through(Function& function, BlockId join) {
  const Dominators dominators(function);
  Builder builder(function);
  std::unordered_map<uint32_t, Value> carried;
  auto carry = [&](Value value) {
    Value& phi = carried[value.index];
    if (phi) return phi;
    const Type type = function[value].type;
    const Value nothing = builder.undefined(type);
    const bool is_first = dominators.dominates(function[value].block, function.blocks[join].predecessors[0]);
    return phi = builder.phi(join, type, {is_first ? value : nothing, is_first ? nothing : value});
  };
  for (const BlockId block : dominators.order()) {
    if (block == join) continue;
    for (const Value user : function.blocks[block].body) {
      for (size_t index = 0; index < function[user].operands.size(); ++index) {
        const Value operand = function[user].operands[index];
        const BlockId home = function[operand].block;
        const BlockId use = function[user].op == Op::Phi ? function.blocks[block].predecessors[index] : block;
        if (home == kNoBlock || dominators.dominates(home, use)) continue;
        const Value phi = carry(operand);
        function[user].operands[index] = phi;
      }
    }
  }
}

void join_round(Function& function, const Pair& pair) {
  Builder builder(function);
  Instruction merged = function[pair.syncs[0]];
  builder.set_location(merged.location);
  const BlockId join = builder.create_block();
  std::array<BlockId, 2> tails{};
  for (size_t arm = 0; arm < tails.size(); ++arm) {
    const BlockId block = function[pair.syncs[arm]].block;
    const std::vector<Value>& body = function.blocks[block].body;
    tails[arm] = split_block(function, block, std::ranges::find(body, pair.syncs[arm]) - body.begin());
    builder.append_to(block);
    builder.jump(join);
  }
  for (size_t index = 0; index < merged.operands.size(); ++index) {
    const Value first = merged.operands[index];
    merged.operands[index] = builder.phi(join, function[first].type, {first, function[pair.syncs[1]].operands[index]});
  }
  builder.append_to(join);
  const Value result = builder.insert(std::move(merged));
  builder.branch(pair.condition, tails[0], tails[1]);
  Replacements replacements;
  for (const Value sync : pair.syncs) replacements.replace(sync, result);
  replacements.apply(function);
  carry_values_through(function, join);
  remove_unreachable_blocks(function);
}

}  // namespace

bool join_syncs_of_arms(Function& function, const Context&) {
  for (int round = 0; round < kMostPairs; ++round) {
    const std::vector<uint8_t> syncs = syncs_by_block(function);
    const bool has_several = std::ranges::count_if(syncs, [](uint8_t bits) { return bits != 0; }) > 1;
    const std::optional<Pair> pair = has_several ? PairFinder(function, syncs).find() : std::nullopt;
    if (!pair) return round > 0;
    join_round(function, *pair);
  }
  return true;
}

}  // namespace wavecc::opt
