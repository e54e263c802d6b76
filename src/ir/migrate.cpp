#include "ir/migrate.h"

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <vector>

#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::ir {
namespace {

// A ballot that was to be masked had an immediate.
std::optional<Op> sync_for(const Instruction& instruction) {
  if (instruction.op == Op::Shuffle) return Op::ShuffleSync;
  if (instruction.op == Op::WarpBarrier) return Op::WarpSync;
  if (instruction.op == Op::Ballot && instruction.immediate != 0) return Op::BallotSync;
  return std::nullopt;
}

// The limits of the inliner that went with version 1, in values: for all the copies of a function, and for a caller.
constexpr size_t kInliningBudget = 12'000;
constexpr size_t kLargestInliningCaller = 200'000;

// What a call to a function means for the syncs around it.
enum class Callee : uint8_t {
  WithoutSyncs,
  KeptApart,  // has syncs, and the compiler that wrote version 1 may have left it a call
  Inlined,    // has syncs, and that compiler would have inlined it, so that they met those of another arm
};

std::vector<Callee> classify_callees(const Module& module) {
  const CallGraph graph(module);
  std::vector<size_t> calls(module.functions.size());
  for (const Function& function : module.functions) {
    for (const Instruction& call : function.instructions) {
      if (call.op == Op::Call && function[call.operands[0]].op == Op::FunctionAddress)
        ++calls[function[call.operands[0]].immediate];
    }
  }
  std::vector<Callee> callees(module.functions.size(), Callee::WithoutSyncs);
  for (const uint32_t index : graph.callees_first()) {
    const Function& function = module.functions[index];
    const bool has_syncs =
        graph.is_recursive(index) ||
        std::ranges::any_of(function.instructions,
                            [](auto& each) { return sync_for(each) || each.op == Op::Barrier; }) ||
        std::ranges::any_of(graph.callees(index), [&](uint32_t each) { return callees[each] != Callee::WithoutSyncs; });
    if (!has_syncs) continue;
    const bool was_inlined = !graph.reaches_recursion(index) && function.inlining != Inlining::Never &&
                             function.value_count() * calls[index] <= kInliningBudget;
    callees[index] = was_inlined ? Callee::Inlined : Callee::KeptApart;
  }
  return callees;
}

class MaskGiver {
 public:
  MaskGiver(Function& function, std::span<const Callee> callees)
      : function_(function), callees_(callees), dominators_(function), loops_(function, dominators_) {}

  void run() {
    const auto order = dominators_.order();
    for (const BlockId block : order) {
      const BlockId above = dominator_in_same_loop(block);
      anchors_[block] = above != kNoBlock && all_come(above, block) ? anchors_[above] : block;
    }
    for (size_t index = order.size(); index-- > 0;) collect_meetings(order[index]);
    for (const BlockId anchor : order) give_mask(anchor);
  }

 private:
  // Operations of one kind at which threads wait for one another. A call is one that nothing is joined with.
  struct Meeting {
    Op op;
    std::vector<Value> syncs = {};
    Callee callee = Callee::KeptApart;
  };

  void collect_meetings(BlockId block) {
    std::vector<Meeting>& meetings = meetings_[anchors_[block]];
    join_arms(block, meetings);
    const auto& body = function_.blocks[block].body;
    for (size_t index = body.size(); index-- > 0;) {
      const Instruction& instruction = function_[body[index]];
      if (sync_for(instruction)) meetings.push_back({instruction.op, {body[index]}});
      if (instruction.op == Op::Barrier) meetings.push_back({Op::Barrier});
      if (instruction.op != Op::Call) continue;
      const Instruction& address = function_[instruction.operands[0]];
      const Callee callee = address.op == Op::FunctionAddress ? callees_[address.immediate] : Callee::KeptApart;
      if (callee != Callee::WithoutSyncs) meetings.push_back({.op = Op::Call, .callee = callee});
    }
  }

  // The syncs with which both arms of a branch start are those of all the threads that come to the branch.
  void join_arms(BlockId head, std::vector<Meeting>& meetings) {
    const auto& arms = function_.blocks[head].successors;
    auto is_own_arm = [&](BlockId arm) {
      return function_.blocks[arm].predecessors.size() == 1 && loops_.loop_of(arm) == loops_.loop_of(head);
    };
    if (arms.size() != 2 || !std::ranges::all_of(arms, is_own_arm)) return;
    std::vector<Meeting>& first = meetings_[arms[0]];
    std::vector<Meeting>& second = meetings_[arms[1]];
    std::vector<Meeting> joined;
    while (!first.empty() && !second.empty() && first.back().op == second.back().op && first.back().op != Op::Call) {
      std::vector<Value>& syncs = joined.emplace_back(std::move(first.back())).syncs;
      syncs.insert(syncs.end(), second.back().syncs.begin(), second.back().syncs.end());
      first.pop_back();
      second.pop_back();
    }
    if (!first.empty() && !second.empty() && function_.value_count() < kLargestInliningCaller &&
        (first.back().callee == Callee::Inlined || second.back().callee == Callee::Inlined)) {
      throw InputError(
          formatted("in '{}', both arms of b{} sync, one through a call, and version 1 does not say with "
                    "which lanes; compile the source again, or write the masks in version 2",
                    function_.name, head));
    }
    meetings.insert(meetings.end(), joined.rbegin(), joined.rend());
  }

  void give_mask(BlockId anchor) {
    Value mask;
    for (const Meeting& meeting : meetings_[anchor]) {
      for (const Value value : meeting.syncs) {
        if (!mask) {
          Builder builder(function_);
          builder.insert_at(anchor, phis(function_, anchor).size());
          mask = builder.emit(Op::Ballot, Type::I32, {builder.boolean(true)});
        }
        Instruction& sync = function_[value];
        sync.op = *sync_for(sync);
        sync.immediate = 0;
        sync.operands.push_back(mask);
        std::rotate(sync.operands.begin(), sync.operands.end() - 1, sync.operands.end());
      }
    }
  }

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
  const std::span<const Callee> callees_;
  const Dominators dominators_;
  const LoopForest loops_;
  // For each block, the first one from which all threads must come to it.
  std::vector<BlockId> anchors_ = std::vector<BlockId>(function_.blocks.size());
  // By anchor, the last one first.
  std::vector<std::vector<Meeting>> meetings_ = std::vector<std::vector<Meeting>>(function_.blocks.size());
};

}  // namespace

void migrate_from_version_1(Module& module) {
  const std::vector<Callee> callees = classify_callees(module);
  for (size_t index = 0; index < callees.size(); ++index)
    if (callees[index] != Callee::WithoutSyncs) MaskGiver(module.functions[index], callees).run();
}

}  // namespace wavecc::ir
