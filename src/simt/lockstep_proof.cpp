#include "simt/lockstep_proof.h"

#include <algorithm>
#include <map>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "simt/collectives.h"
#include "simt/flow_plan.h"
#include "simt/lane_groups.h"

namespace wavecc::simt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::Op;
using ir::Value;

constexpr uint64_t kUnknownMask = UINT64_MAX;
// Looking no deeper into a mask only loses a proof.
constexpr unsigned kMaxMaskDepth = 4;

// What some threads are waiting at. A call stands for warp syncs of any kind, and a jump for a loop.
struct Wait {
  Op op = Op::Jump;
  uint64_t mask = kUnknownMask;

  bool is_for_warp() const { return op != Op::Jump && op != Op::Barrier; }
  bool orders_memory() const { return op == Op::Barrier || op == Op::WarpSync || op == Op::Call; }
  auto operator<=>(const Wait&) const = default;
};

// What a lane may do from some point on, while others stand at a Wait.
struct Outlook {
  bool matters = false;  // something that they wait for, or must see
  bool leaves = false;   // come to the end of the kernel

  bool operator==(const Outlook&) const = default;
};

class Prover {
 public:
  Prover(const ir::Module& module, uint32_t index, const Waits& waits, unsigned wave_size, ir::LaunchShape shape)
      : function_(module.functions[index]),
        waits_(waits),
        wave_size_(wave_size),
        shape_(shape),
        facts_(function_, &module, shape),
        dominators_(function_),
        loops_(function_, dominators_) {}

  std::optional<Conflict> first_conflict() {
    const std::vector<Waiting> waiting = waits_.of_loops(function_, dominators_, loops_);
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      if (loops_.is_header(block) && waiting[loops_.loop_of(block)] != Waiting::Never && loop_conflicts(block))
        return Conflict{Doubt::Loop, location_of_loop(block), block};
      for (const Value value : function_.blocks[block].body)
        if (const std::optional<Doubt> doubt = doubt_about(function_[value]))
          return Conflict{*doubt, function_[value].location, block};
    }
    return std::nullopt;
  }

 private:
  const FlowPlan& plan_for(unsigned group_size) {
    const LaneGroups groups(function_, facts_, shape_, group_size);
    return plans_.try_emplace(group_size, function_, groups).first->second;
  }

  SourceLocation location_of_loop(BlockId header) const {
    for (BlockId block = header; block <= loops_[loops_.loop_of(header)].latch; ++block)
      if (const Instruction& last = function_[ir::terminator(function_, block)]; last.op == Op::Branch)
        return last.location;
    return function_.location;
  }

  // Lanes that wait inside the loop get their turn on each trip.
  bool loop_conflicts(BlockId header) {
    const ir::Loop& loop = loops_[loops_.loop_of(header)];
    // A lane that is alone in the loop cannot be held after it while another goes round.
    const BlockId last_to_hold = has_one_lane(header) ? loop.preheader : loop.latch;
    return any_matters(plan_for(wave_size_)[last_to_hold].waiting, {Op::Jump});
  }

  // As under `if (threadIdx.x == 0)`. Only in a regular launch on 32 lanes is a wave sure to lie within one row.
  bool has_one_lane(BlockId block) const {
    if (shape_ != ir::LaunchShape::Regular || wave_size_ != ir::kWarpSize) return false;
    for (; block != 0; block = dominators_.parent(block)) {
      if (function_.blocks[block].predecessors.size() != 1) continue;
      const BlockId fork = function_.blocks[block].predecessors[0];
      const Instruction& branch = function_[ir::terminator(function_, fork)];
      if (branch.op == Op::Branch &&
          picks_one_column(branch.operands[0], function_.blocks[fork].successors[0] == block, 0))
        return true;
    }
    return false;
  }

  bool picks_one_column(Value condition, bool outcome, unsigned depth) const {
    const Instruction& test = function_[condition];
    if (test.op == (outcome ? Op::And : Op::Or) && depth < kMaxMaskDepth)
      return std::ranges::any_of(test.operands, [&](Value part) { return picks_one_column(part, outcome, depth + 1); });
    if (test.op != (outcome ? Op::Equal : Op::NotEqual)) return false;
    const Instruction& index = function_[test.operands[0]];
    return index.op == Op::ThreadId && index.immediate == 0 && function_[test.operands[1]].op == Op::Constant;
  }

  std::optional<Doubt> doubt_about(const Instruction& instruction) {
    if (instruction.op == Op::Call) return doubt_about_call(instruction);
    if (instruction.op == Op::Barrier && any_matters(plan_for(wave_size_)[instruction.block].waiting, {Op::Barrier}))
      return Doubt::Barrier;
    if (ir::has_property(instruction.op, ir::kWarpSync) && !is_aligned(instruction) && sync_conflicts(instruction))
      return Doubt::WarpSync;
    return std::nullopt;
  }

  std::optional<Doubt> doubt_about_call(const Instruction& call) {
    const uint8_t kinds = waits_.of_call(function_, call);
    if ((kinds & kAnyWait) == 0) return std::nullopt;
    const FlowPlan& wave = plan_for(wave_size_);
    if (wave.is_divergent(call.operands[0], call.block)) return Doubt::CallThroughPointer;
    if ((kinds & kWaitsForBlock) != 0 && any_matters(wave[call.block].waiting, {Op::Barrier})) return Doubt::Barrier;
    if ((kinds & kWaitsInLoop) != 0 && any_matters(wave[call.block].waiting, {Op::Jump})) return Doubt::Loop;
    if ((kinds & kWaitsForWarp) != 0 && any_matters(plan_for(ir::kWarpSize)[call.block].waiting, {Op::Call}))
      return Doubt::WarpSync;
    return std::nullopt;
  }

  bool sync_conflicts(const Instruction& sync) {
    const Value mask = sync.operands[0];
    const FlowPlan& plan = plan_for(span_of_mask(function_, facts_, mask));
    return std::ranges::any_of(plan[sync.block].waiting, [&](BlockId held) {
      return may_name(mask, sync.block, held, 0) && outlooks({sync.op, mask_of(sync)})[held].matters;
    });
  }

  // Whether a mask that is used in `block` may name a lane that is held at `held`. One that a vote gave names only
  // lanes that were there, and for which its condition held.
  bool may_name(Value mask, BlockId block, BlockId held, unsigned depth) const {
    const Instruction& source = function_[mask];
    if (depth == kMaxMaskDepth) return true;
    if (source.op == Op::And)
      return may_name(source.operands[0], block, held, depth + 1) &&
             may_name(source.operands[1], block, held, depth + 1);
    if (source.op != Op::Ballot && source.op != Op::BallotSync && source.op != Op::MatchSync) return true;
    if (const ir::LoopId loop = loops_.loop_of(source.block); loop != ir::kNoLoop && !loops_.contains(loop, block))
      return true;
    BlockId end = block;  // of the blocks that the wave may have run since the vote
    for (ir::LoopId loop = loops_.loop_of(block); loop != ir::kNoLoop && !loops_.contains(loop, source.block);
         loop = loops_[loop].parent)
      end = loops_[loop].latch + 1;
    return std::ranges::any_of(function_.blocks[held].predecessors, [&](BlockId from) {
      const Instruction& branch = function_[ir::terminator(function_, from)];
      const bool voted_against = source.op != Op::MatchSync && branch.op == Op::Branch &&
                                 branch.operands[0] == source.operands.back() &&
                                 function_.blocks[from].successors[1] == held;
      return from >= source.block && from < end && !voted_against;
    });
  }

  uint64_t mask_of(const Instruction& sync) const {
    return ir::constant_bits(function_, sync.operands[0]).value_or(kUnknownMask);
  }

  bool any_matters(std::span<const BlockId> held, Wait wait) {
    return std::ranges::any_of(held, [&](BlockId block) { return outlooks(wait)[block].matters; });
  }

  // By block, from its start.
  const std::vector<Outlook>& outlooks(Wait wait) {
    const auto [entry, is_new] = outlooks_.try_emplace(wait, function_.blocks.size());
    std::vector<Outlook>& known = entry->second;
    for (bool changed = is_new; changed;) {
      changed = false;
      for (BlockId block = function_.blocks.size(); block-- > 0;) {
        Outlook outlook;
        for (const BlockId successor : function_.blocks[block].successors)
          outlook = {outlook.matters || known[successor].matters, outlook.leaves || known[successor].leaves};
        const std::vector<Value>& body = function_.blocks[block].body;
        for (size_t index = body.size(); index-- > 0;) outlook = before(function_[body[index]], outlook, wait);
        changed |= outlook != known[block] && loops_.is_header(block);
        known[block] = outlook;
      }
    }
    return known;
  }

  Outlook before(const Instruction& instruction, Outlook after, Wait wait) const {
    constexpr Outlook kMeets{.matters = true};
    constexpr Outlook kStuck{};
    const Op op = instruction.op;
    if (op == Op::Return) return function_.is_kernel ? Outlook{.leaves = true} : kMeets;
    if (op == Op::Barrier) return wait.op == Op::Barrier ? kMeets : kStuck;
    if (ir::has_property(op, ir::kWarpSync)) {
      const uint64_t mask = mask_of(instruction);
      const bool may_have_same_mask = mask == wait.mask || mask == kUnknownMask || wait.mask == kUnknownMask;
      if (wait.op == Op::Call || (wait.op == op && may_have_same_mask)) return kMeets;
      const bool is_of_same_warp = wait.is_for_warp() || wave_size_ == ir::kWarpSize;
      return mask == UINT32_MAX && is_of_same_warp ? kStuck : after;
    }
    if (op == Op::Call) {
      const uint8_t kinds = waits_.of_call(function_, instruction);
      if ((kinds & kWaitsForBlock) != 0 && wait.op == Op::Barrier) return kMeets;
      if ((kinds & kWaitsForWarp) != 0 && wait.is_for_warp()) return kMeets;
    }
    const bool writes = op == Op::Call || (ir::is_access(op) && op != Op::Load && op != Op::AtomicLoad &&
                                           instruction.space != ir::AddressSpace::Private);
    // A loop may be waiting for any write. A sync waits for a lane that never comes only until it has left.
    if (writes && (wait.op == Op::Jump || (wait.orders_memory() && after.leaves))) return kMeets;
    return after;
  }

  const ir::Function& function_;
  const Waits& waits_;
  unsigned wave_size_;
  ir::LaunchShape shape_;
  ir::ValueFacts facts_;
  ir::Dominators dominators_;
  ir::LoopForest loops_;
  std::map<unsigned, FlowPlan> plans_;  // by the size of the groups
  std::map<Wait, std::vector<Outlook>> outlooks_;
};

// Gives whether the function has gained a conflict, or an earlier one.
bool adopt_conflicts_of_callees(const ir::Function& function, std::optional<Conflict>& own, const Waits& waits,
                                const std::vector<std::optional<Conflict>>& conflicts) {
  const BlockId end = own ? own->block : function.blocks.size();
  for (BlockId block = 0; block < end; ++block) {
    for (const Value value : function.blocks[block].body) {
      if (function[value].op != Op::Call) continue;
      for (const uint32_t callee : waits.possible_callees(function, function[value])) {
        if (const std::optional<Conflict> inner = conflicts[callee]) {
          own = Conflict{inner->doubt, inner->location, block};
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace

std::vector<std::optional<Conflict>> find_conflicts(const ir::Module& module, const ir::CallGraph& calls,
                                                    const Waits& waits, unsigned wave_size, ir::LaunchShape shape) {
  std::vector<std::optional<Conflict>> conflicts(calls.callees_first().size());
  for (const uint32_t index : calls.callees_first())
    if ((waits.of_function(index) & kAnyWait) != 0)
      conflicts[index] = Prover(module, index, waits, wave_size, shape).first_conflict();
  for (bool changed = true; changed;) {
    changed = false;
    for (const uint32_t index : calls.callees_first())
      if (!calls.callees(index).empty())
        changed |= adopt_conflicts_of_callees(module.functions[index], conflicts[index], waits, conflicts);
  }
  return conflicts;
}

}  // namespace wavecc::simt
