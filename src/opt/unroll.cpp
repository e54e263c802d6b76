// Unrolls loops: wholly where the trip count is small and known, otherwise by a factor.
#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/cloning.h"
#include "opt/cost.h"
#include "opt/trip_count.h"
#include "opt/uniformity_guess.h"

namespace wavecc::opt {
namespace {

// Limits on the cost of the unrolled loop, before it is simplified.
constexpr size_t kRequestedBudget = 100'000;
constexpr size_t kSlotBudget = 10000;   // unrolling may take an array out of scratch memory
constexpr size_t kSharedBudget = 1600;  // or turn shared addresses into offsets
constexpr size_t kPlainBudget = 800;
constexpr size_t kNestBudget = 12000;   // or make the trip counts of inner loops constant, for those unrolled as well
constexpr size_t kInexactBudget = 100;  // the copies keep their tests, so little is gained
constexpr size_t kPartialBudget = 200;
constexpr size_t kFunctionBudget = 400'000;
constexpr uint32_t kMaxTrips = 4096;
constexpr uint32_t kMaxPlainTrips = 64;
constexpr uint32_t kMaxFactor = 128;
constexpr uint32_t kLongestStride = INT32_MAX / kMaxFactor;

struct LoopContents {
  size_t cost = 0;
  bool indexes_slot = false;
  bool indexes_shared = false;
  bool is_convergent = false;
  bool has_calls_or_atomics = false;
  bool loads_global = false;
  bool stores_global = false;
};

// Whether unrolling would make an index constant: it is made of constants and of loops' counters that start as such.
bool is_made_of_counters(const Function& function, const LoopForest& loops, LoopId id, Value index) {
  constexpr size_t kMaxSteps = 24;
  bool uses_own_counter = false;
  SmallVector<Value, kMaxSteps> work{index};
  for (size_t next = 0; next < work.size(); ++next) {
    const Instruction& instruction = function[work[next]];
    if (instruction.op == Op::Constant) continue;
    if (next >= kMaxSteps) return false;
    if (instruction.op == Op::Phi && loops.is_header(instruction.block)) {
      uses_own_counter |= loops.loop_of(instruction.block) == id;
      work.push_back(incoming_value(function, work[next], loops[loops.loop_of(instruction.block)].preheader));
    } else if (has_property(instruction.op, kPure) && !instruction.operands.empty()) {
      work.append(instruction.operands);
    } else {
      return false;
    }
  }
  return uses_own_counter;
}

LoopContents survey(const Module& module, const Function& function, const LoopForest& loops, LoopId id) {
  LoopContents contents{.cost = std::max<size_t>(cost_of(function, loops[id].blocks), 1)};
  for (const BlockId block : loops[id].blocks) {
    for (const Value value : function.blocks[block].body) {
      const Instruction& instruction = function[value];
      contents.is_convergent |= has_property(instruction.op, kConvergent);
      contents.has_calls_or_atomics |= instruction.op == Op::Call || has_property(instruction.op, kAtomic);
      contents.loads_global |= instruction.op == Op::Load && instruction.space == AddressSpace::Global;
      contents.stores_global |= instruction.op == Op::Store && instruction.space != AddressSpace::Shared;
      if (instruction.op != Op::PointerAdd || !loops.contains(id, function[instruction.operands[1]].block)) continue;
      const Instruction& object = function[underlying_pointer(function, value)];
      contents.indexes_slot |= object.op == Op::StackAddress && function.stack_slots[object.immediate].size <= 1024 &&
                               !contents.indexes_slot &&
                               is_made_of_counters(function, loops, id, instruction.operands[1]);
      contents.indexes_shared |=
          object.op == Op::GlobalAddress && module.globals[object.immediate].space == AddressSpace::Shared;
    }
  }
  for (const Value phi : phis(function, loops[id].header)) {
    const Value start = incoming_value(function, phi, loops[id].preheader);
    contents.indexes_slot |= function[underlying_pointer(function, start)].op == Op::StackAddress;
  }
  return contents;
}

// As in a triangular nest.
bool sets_inner_trip_count(const Function& function, const LoopForest& loops, LoopId id) {
  return std::ranges::any_of(loops[id].blocks, [&](BlockId block) {
    const LoopId inner = loops.loop_of(block);
    const Instruction& last = function[terminator(function, block)];
    return inner != id && last.op == Op::Branch &&
           !std::ranges::all_of(function.blocks[block].successors,
                                [&](BlockId next) { return loops.contains(inner, next); }) &&
           is_made_of_counters(function, loops, id, last.operands[0]);
  });
}

// Of a branch with one successor in the loop and one outside, the former or the latter.
BlockId successor_of(const Function& function, const LoopForest& loops, LoopId id, BlockId block, bool is_inside) {
  const SmallVector<BlockId, 2>& successors = function.blocks[block].successors;
  return successors[loops.contains(id, successors[0]) == is_inside ? 0 : 1];
}

// What the two kinds of unrolling share: the analyses, and making room to copy the chosen loops.
class Unroller {
 protected:
  Unroller(Function& function, const Context& context)
      : function_(function),
        context_(context),
        dominators_(context.analyses.dominators()),
        loops_(context.analyses.loops()),
        peeler_(function),
        region_of_(function.blocks.size(), kNoRegion) {}

  void choose(LoopId id) {
    for (const BlockId block : loops_[id].blocks) region_of_[block] = id;
  }

  Function& function_;
  const Context& context_;
  const Dominators& dominators_;
  const LoopForest& loops_;
  Peeler peeler_;
  std::vector<uint32_t> region_of_;
};

class FullUnroller : Unroller {
 public:
  FullUnroller(Function& function, const Context& context) : Unroller(function, context) {}

  // A loop around one that is unrolled waits for the next round, when its size is known.
  bool run() {
    std::vector<std::pair<LoopId, TripBound>> plans;
    std::vector<uint8_t> must_wait(loops_.size());
    for (LoopId id = loops_.size(); id-- > 0;) {
      if (const std::optional<TripBound> bound = must_wait[id] ? std::nullopt : plan(id)) {
        plans.emplace_back(id, *bound);
        choose(id);
        must_wait[id] = 1;
      }
      if (must_wait[id] && loops_[id].parent != kNoLoop) must_wait[loops_[id].parent] = 1;
    }
    if (plans.empty()) return false;
    demote_escaping_values(function_, region_of_);
    for (const auto& [id, bound] : plans) unroll(id, bound);
    remove_unreachable_blocks(function_);
    return true;
  }

 private:
  std::optional<TripBound> plan(LoopId id) {
    const uint32_t request = function_.blocks[loops_[id].header].unroll;
    const LoopContents contents = survey(context_.module, function_, loops_, id);
    size_t budget = contents.indexes_slot ? kSlotBudget : contents.indexes_shared ? kSharedBudget : kPlainBudget;
    size_t limit = contents.indexes_slot ? kMaxTrips : kMaxPlainTrips;
    if (!loops_[id].is_innermost && !contents.indexes_slot) {
      // Its inner loops are taken to go round half as often as it does.
      const auto nest_trips = static_cast<size_t>(std::sqrt(2 * kNestBudget / contents.cost));
      budget = sets_inner_trip_count(function_, loops_, id) ? nest_trips * contents.cost : kInexactBudget;
    }
    limit = std::min(limit, budget / contents.cost);
    // A factor is only a hint, and matters less than keeping an array in registers.
    if (request == 1 || (request != 0 && !contents.indexes_slot)) limit = 0;
    if (request > 1) limit = std::max(limit, std::min<size_t>({request, kMaxTrips, kRequestedBudget / contents.cost}));
    // The header runs once more than the body, and a loop that never goes round costs nothing to unroll.
    limit = std::min(limit, room_ / contents.cost) + 1;
    const std::optional<TripBound> bound =
        bound_trips(function_, context_.module, dominators_, loops_, id, limit, facts_);
    if (!bound) return std::nullopt;
    const size_t cost = (bound->trips - 1) * contents.cost;
    if (!bound->is_exact && request == 0 && !contents.indexes_slot && cost > kInexactBudget) return std::nullopt;
    room_ -= cost;
    return bound;
  }

  void unroll(LoopId id, const TripBound& bound) {
    const Loop& loop = loops_[id];
    const BlockId inside = successor_of(function_, loops_, id, bound.exiting, /*is_inside=*/true);
    const BlockId outside = successor_of(function_, loops_, id, bound.exiting, /*is_inside=*/false);
    BlockId entry = loop.preheader;
    for (uint32_t trip = 1; trip <= bound.trips; ++trip) {
      peeler_.peel(loop.blocks, entry);
      entry = peeler_.copy_of(loop.latch);
      const BlockId test = peeler_.copy_of(bound.exiting);
      if (trip == bound.trips) {
        remove_edge(function_, test, inside == loop.header ? inside : peeler_.copy_of(inside));
      } else if (bound.is_exact) {
        remove_edge(function_, test, outside);
      }
    }
  }

  std::optional<ValueFacts> facts_;
  size_t room_ = kFunctionBudget - std::min(kFunctionBudget, function_.value_count());
};

class PartialUnroller : Unroller {
 public:
  PartialUnroller(Function& function, const Context& context) : Unroller(function, context), builder_(function) {}

  bool run() {
    std::vector<Plan> plans;
    for (LoopId id = 0; id < loops_.size(); ++id) {
      if (const std::optional<Plan> found = plan(id)) {
        plans.push_back(*found);
        choose(id);
      }
    }
    if (plans.empty()) return false;
    demote_escaping_values(function_, region_of_);
    for (const Plan& found : plans) unroll(found);
    remove_unreachable_blocks(function_);
    canonicalise_loops(function_, context_);
    promote_stack_slots(function_, context_);
    return true;
  }

 private:
  struct Plan {
    LoopId id;
    CountedLoop counted;
    uint32_t factor;
    bool needs_remainder;
  };

  std::optional<uint64_t> constant_trips(const CountedLoop& counted) const {
    const std::optional<int64_t> start = signed_constant(function_, counted.start);
    const std::optional<int64_t> limit = signed_constant(function_, counted.limit);
    auto is_plain = [](std::optional<int64_t> bound) { return bound && *bound >= 0 && *bound < INT32_MAX / 2; };
    if (counted.step == 0 || !is_plain(start) || !is_plain(limit) ||
        (counted.step < 0 && counted.order == Op::UnsignedLess))
      return std::nullopt;
    const int64_t distance = (counted.step > 0 ? *limit - *start : *start - *limit) + counted.includes_limit;
    return std::max<int64_t>((distance + std::abs(counted.step) - 1) / std::abs(counted.step), 1);
  }

  size_t useful_factor(LoopId id, const CountedLoop& counted, const LoopContents& contents) const {
    if (contents.has_calls_or_atomics || !uniformity_.seems_uniform(counted.stride)) return 0;
    const bool is_straight = loops_[id].blocks.size() == 1;
    // Lanes that disagree on the trip count run both loops for as long as the slowest. That pays where trips wait for
    // memory, as along the rows of a sparse matrix.
    if (!uniformity_.seems_uniform(counted.limit))
      return is_straight && contents.loads_global && !contents.stores_global ? 4 : 0;
    // Threads that stride through one range disagree by a trip at most, and gain where their loads can go out together.
    if (!uniformity_.seems_uniform(counted.start) || counted.step == 0)
      return is_straight && counted.step != 1 && contents.loads_global && !contents.stores_global ? 4 : 0;
    // With a constant count there is no remainder to pay for, and the budget lets only a short body have more copies.
    return !is_straight ? 4 : constant_trips(counted) ? 16 : 8;
  }

  std::optional<Plan> plan(LoopId id) const {
    const uint32_t request = function_.blocks[loops_[id].header].unroll;
    if (request == 1 || !loops_[id].is_innermost) return std::nullopt;
    const std::optional<CountedLoop> counted = match_counted_loop(function_, loops_, id);
    if (!counted) return std::nullopt;
    // A limit from a loop that may itself be copied would not be at hand in the preheader.
    for (const Value bound : {counted->limit, counted->stride}) {
      const LoopId home = loops_.loop_of(function_[bound].block);
      if (home != kNoLoop && loops_[home].is_innermost) return std::nullopt;
    }
    const LoopContents contents = survey(context_.module, function_, loops_, id);
    const std::optional<uint64_t> trips = constant_trips(*counted);
    const bool has_factor = request != 0 && request != Block::kUnrollFully;
    uint32_t factor = std::min<size_t>(request, kRequestedBudget / contents.cost);
    if (!has_factor) {
      factor = std::bit_floor(std::min<size_t>(kPartialBudget / contents.cost, useful_factor(id, *counted, contents)));
      if (trips && *trips % std::max(factor, 1U) != 0 && *trips % 2 == 0)
        factor = std::min<uint64_t>(factor, *trips & -*trips);
    }
    if (factor < 2 || factor > kMaxFactor || (trips && *trips < factor)) return std::nullopt;
    const bool needs_remainder = !trips || *trips % factor != 0;
    // With a remainder loop, threads on the same trip could be in different copies.
    if (needs_remainder && !trips && contents.is_convergent) return std::nullopt;
    return Plan{id, *counted, factor, needs_remainder};
  }

  // Whether the loop goes on with its counter at `counter`, were its limit `limit`.
  Value is_within(const CountedLoop& counted, Value counter, Value limit) {
    const Op op = !counted.includes_limit           ? counted.order
                  : counted.order == Op::SignedLess ? Op::SignedLessEqual
                                                    : Op::UnsignedLessEqual;
    return counted.step >= 0 ? builder_.compare(op, counter, limit) : builder_.compare(op, limit, counter);
  }

  // The copies form a new loop ahead of the original, which is left to do the remaining trips, if there can be any.
  void unroll(const Plan& plan) {
    const Loop& loop = loops_[plan.id];
    CountedLoop counted = plan.counted;
    // Demotion may have replaced the operands that come from other loops.
    counted.start = incoming_value(function_, counted.counter, loop.preheader);
    builder_.set_location(function_[terminator(function_, loop.latch)].location);
    BlockId entry = loop.preheader;
    const Value early_limit = plan.needs_remainder ? guard(loop, counted, plan.factor, entry) : Value{};
    BlockId header = kNoBlock;
    for (uint32_t copy = 0; copy < plan.factor; ++copy) {
      peeler_.peel(loop.blocks, entry, copy == 0 ? Peeler::Phis::Kept : Peeler::Phis::Dropped);
      if (copy == 0) header = peeler_.copy_of(loop.header);
      entry = peeler_.copy_of(loop.latch);
      if (copy + 1 < plan.factor) remove_edge(function_, entry, counted.exit);
    }
    function_.blocks[header].unroll = function_.blocks[loop.header].unroll = 1;
    copy_phi_operands(function_, loop.header, header, entry);
    if (!plan.needs_remainder) return redirect_edge(function_, entry, loop.header, header);
    const BlockId after = split_block(function_, entry, function_.blocks[entry].body.size() - 1);
    builder_.append_to(entry);
    builder_.branch(is_within(counted, peeler_.copy_of(counted.next), early_limit), header, after);
  }

  // Skips the unrolled loop unless all its copies will run, and gives the limit that keeps that so on later trips.
  Value guard(const Loop& loop, const CountedLoop& counted, uint32_t factor, BlockId& entry) {
    builder_.insert_before_terminator(loop.preheader);
    const Value span = builder_.binary(Op::Multiply, counted.stride, factor - 1);
    const Value early_limit = builder_.binary(Op::Subtract, counted.limit, span);
    // The first test fails if that subtraction wrapped.
    Value is_enough = is_within(counted, early_limit, counted.limit);
    if (counted.step == 0) {
      const Value longest = builder_.constant(builder_.type_of(counted.stride), kLongestStride);
      is_enough = builder_.binary(Op::And, is_enough, builder_.compare(Op::UnsignedLess, counted.stride, longest));
    }
    is_enough = builder_.binary(Op::And, is_enough, is_within(counted, counted.start, early_limit));
    entry = branch_round(function_, loop.preheader, loop.header, is_enough);
    return early_limit;
  }

  Builder builder_;
  UniformityGuess uniformity_{function_};
};

}  // namespace

bool unroll_loops_fully(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  return FullUnroller(function, context).run();
}

bool unroll_loops_partly(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  return PartialUnroller(function, context).run();
}

}  // namespace wavecc::opt
