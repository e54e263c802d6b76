// Gives an address that moves by the same amount on every trip of a loop a phi of its own, so that it takes one
// addition in place of multiplies, extensions and shifts.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/affine_values.h"
#include "opt/expansion.h"
#include "opt/uniformity_guess.h"

namespace wavecc::opt {
namespace {

// Each new phi holds registers throughout the loop. Scalar and vector registers each have this limit.
constexpr unsigned kMaxNewWords = 16;

class StrengthReducer {
 public:
  StrengthReducer(Function& function, const Context& context)
      : function_(function),
        dominators_(context.analyses.dominators()),
        loops_(context.analyses.loops()),
        facts_(function, &context.module),
        uniformity_(function),
        builder_(function) {}

  bool run() {
    for (id_ = 0; id_ < loops_.size(); ++id_)
      if (loops_[id_].is_innermost) reduce_loop();
    return changed_;
  }

 private:
  bool is_inside(Value value) const { return loops_.contains(id_, function_[value].block); }

  // An access, or an addition that the hardware does for it, whose first operand is the moving part of an address.
  struct Use {
    Value user;
    bool has_known_space = false;
  };

  Use moving_part(Value access) const {
    for (Use use{access, function_[access].space != AddressSpace::Generic};;) {
      const Value value = function_[use.user].operands[0];
      const Instruction& sum = function_[value];
      if (!is_inside(value) || (sum.op != Op::PointerAdd && sum.op != Op::Add)) return use;
      const Op addend = function_[sum.operands[1]].op;
      if (addend != Op::Constant && addend != Op::SegmentOffset) return use;
      use.user = value;
    }
  }

  // Only accesses that run on every trip count: the first trip's address is worked out ahead of the loop, and would
  // mean nothing if it overflowed because that trip made no such access.
  void reduce_loop() {
    std::vector<Use> uses;
    for (const BlockId block : loops_[id_].blocks) {
      if (!dominators_.dominates(block, loops_[id_].latch)) continue;
      for (const Value value : function_.blocks[block].body)
        if (is_access(function_[value].op)) uses.push_back(moving_part(value));
    }
    std::vector<std::pair<Value, Value>> done;
    unsigned scalar_words = 0;
    unsigned vector_words = 0;
    AffineValues affine(builder_, facts_, loops_, id_);
    for (const Use& use : uses) {
      const Value address = function_[use.user].operands[0];
      auto known = std::ranges::find(done, address, &std::pair<Value, Value>::first);
      if (known == done.end()) {
        unsigned& words = uniformity_.seems_uniform(address) ? scalar_words : vector_words;
        if (words >= kMaxNewWords || !pays(address, affine)) continue;
        words += word_count(function_[address].type);
        known = done.emplace(done.end(), address, reduce(address, use.has_known_space, affine));
      }
      function_[use.user].operands[0] = known->second;
      changed_ = true;
    }
  }

  bool pays(Value address, const AffineValues& affine) const {
    if (address.index >= original_values_ || !is_inside(address)) return false;
    const Instruction& sum = function_[address];
    // A scalar base and a 32-bit offset are added by the access itself.
    if (sum.op == Op::PointerAdd && !is_inside(sum.operands[0]) && uniformity_.seems_uniform(sum.operands[0]) &&
        facts_[sum.operands[1]].fits_unsigned(32))
      return false;
    return affine.cost_if_affine(address).value_or(0) > word_count(sum.type);
  }

  Value reduce(Value address, bool has_known_space, AffineValues& affine) {
    const Loop& loop = loops_[id_];
    builder_.set_location(function_[address].location);
    builder_.insert_before_terminator(loop.preheader);
    const Value step = affine.growth(address);
    Value start = affine.on_first_trip(address);
    // Where only a 32-bit part of the first address differs among lanes, the moving part can be a scalar.
    Value lane_offset;
    if (builder_.type_of(address) == Type::Ptr && uniformity_.seems_uniform(step) && has_known_space) {
      if (const std::optional<LaneSplit> split =
              split_by_lane(builder_, facts_, uniformity_, linear_form(function_, facts_, start))) {
        start = builder_.pointer_add(split->base, split->constant);
        lane_offset = split->lane_offset;
      }
    }
    const Value phi = builder_.phi(loop.header, builder_.type_of(address));
    builder_.insert_before_terminator(loop.latch);
    const Value next = builder_.binary(builder_.type_of(address) == Type::Ptr ? Op::PointerAdd : Op::Add, phi, step);
    for (const BlockId predecessor : function_.blocks[loop.header].predecessors)
      function_[phi].operands.push_back(predecessor == loop.latch ? next : start);
    builder_.insert_at(loop.header, phis(function_, loop.header).size());
    return lane_offset ? builder_.pointer_add(phi, lane_offset) : phi;
  }

  Function& function_;
  const Dominators& dominators_;
  const LoopForest& loops_;
  ValueFacts facts_;
  UniformityGuess uniformity_;
  Builder builder_;
  size_t original_values_ = function_.value_count();
  LoopId id_ = kNoLoop;
  bool changed_ = false;
};

}  // namespace

bool reduce_strength(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  return StrengthReducer(function, context).run();
}

}  // namespace wavecc::opt
