// Gives an address that moves by the same amount on every trip of a loop a phi of its own, so that it takes one
// addition in place of multiplies, extensions and shifts.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/cost.h"
#include "opt/expansion.h"
#include "opt/linear_form.h"
#include "opt/uniformity_guess.h"

namespace wavecc::opt {
namespace {

using Kind = LinearStep::Kind;

// Each new phi holds registers throughout the loop.
constexpr unsigned kMaxNewWords = 16;
constexpr int kMaxDepth = 8;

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
    unsigned words = 0;
    for (const Use& use : uses) {
      const Value address = function_[use.user].operands[0];
      auto known = std::ranges::find(done, address, &std::pair<Value, Value>::first);
      if (known == done.end()) {
        if (words >= kMaxNewWords || !pays(address)) continue;
        words += word_count(function_[address].type);
        known = done.emplace(done.end(), address, reduce(address, use.has_known_space));
      }
      function_[use.user].operands[0] = known->second;
      changed_ = true;
    }
  }

  bool pays(Value address) const {
    if (address.index >= original_values_ || !is_inside(address)) return false;
    const Instruction& sum = function_[address];
    // A scalar base and a 32-bit offset are added by the access itself.
    if (sum.op == Op::PointerAdd && !is_inside(sum.operands[0]) && uniformity_.seems_uniform(sum.operands[0]) &&
        facts_[sum.operands[1]].fits_unsigned(32))
      return false;
    return cost_if_affine(address, Extension::None, 0).value_or(0) > word_count(sum.type);
  }

  // The operand of a product that stays the same, if there is one and the product is exact under `extension`.
  std::optional<size_t> fixed_factor(const Instruction& product, Extension extension) const {
    if (product.op != Op::Multiply || !is_exact(product, extension)) return std::nullopt;
    if (!is_inside(product.operands[0])) return 0;
    return is_inside(product.operands[1]) ? std::nullopt : std::optional<size_t>(1);
  }

  // What a header's phi grows by on each trip.
  Value increment_of(Value phi, Extension extension) const {
    if (function_[phi].op != Op::Phi || function_[phi].block != loops_[id_].header) return {};
    const Instruction& next = function_[incoming_value(function_, phi, loops_[id_].latch)];
    if ((next.op != Op::Add && next.op != Op::PointerAdd) || !is_exact(next, extension) || !next.operands.contains(phi))
      return {};
    const Value increment = next.operands[next.operands[0] == phi ? 1 : 0];
    return is_inside(increment) ? Value{} : increment;
  }

  std::optional<unsigned> cost_if_affine(Value value, Extension extension, int depth) const {
    if (!is_inside(value) || increment_of(value, extension)) return 0;
    const Instruction& instruction = function_[value];
    LinearStep step = linear_step(function_, facts_, instruction, extension);
    if (fixed_factor(instruction, extension)) step = {Kind::Scaled, 0, extension};
    if (depth == kMaxDepth || step.kind == Kind::Opaque) return std::nullopt;
    unsigned cost = cost_of(function_, instruction);
    for (const Value operand : instruction.operands) {
      const std::optional<unsigned> more = cost_if_affine(operand, step.extension, depth + 1);
      if (!more) return std::nullopt;
      cost += *more;
    }
    return cost;
  }

  // How much the value, once extended, grows on each trip.
  Value growth(Value value, Extension extension) {
    const Instruction instruction = function_[value];
    const Type type = instruction.type == Type::I32 && extension == Extension::None ? Type::I32 : Type::I64;
    if (!is_inside(value)) return builder_.constant(type, 0);
    if (const Value increment = increment_of(value, extension)) return in_64_bits(builder_, increment, extension);
    if (const std::optional<size_t> fixed = fixed_factor(instruction, extension)) {
      const Value moving = growth(instruction.operands[1 - *fixed], extension);
      return builder_.binary(Op::Multiply, in_64_bits(builder_, instruction.operands[*fixed], extension), moving);
    }
    const LinearStep step = linear_step(function_, facts_, instruction, extension);
    const Value first = growth(instruction.operands[0], step.extension);
    if (step.kind == Kind::Extended) return first;
    if (step.kind == Kind::Scaled) return builder_.binary(Op::Multiply, first, step.factor);
    return builder_.binary(step.kind == Kind::Sum ? Op::Add : Op::Subtract, first,
                           growth(instruction.operands[1], step.extension));
  }

  Value on_first_trip(Value value) {
    if (!is_inside(value)) return value;
    if (function_[value].op == Op::Phi) return incoming_value(function_, value, loops_[id_].preheader);
    Instruction copy = function_[value];
    for (Value& operand : copy.operands) operand = on_first_trip(operand);
    const Value first = builder_.insert(std::move(copy));
    facts_.update(first);
    return first;
  }

  Value reduce(Value address, bool has_known_space) {
    const Loop& loop = loops_[id_];
    builder_.set_location(function_[address].location);
    builder_.insert_before_terminator(loop.preheader);
    const Value step = growth(address, Extension::None);
    Value start = on_first_trip(address);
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
