#include "opt/trip_count.h"

#include <algorithm>
#include <vector>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/constant_folding.h"

namespace wavecc::opt {
namespace {

// A value on one trip: a constant, or a constant added to some value from outside the loop.
struct Symbolic {
  bool is_known = false;
  Value base;
  uint64_t offset = 0;                              // sign-extended if there is a base
  uint8_t flags = kNoSignedWrap | kNoUnsignedWrap;  // of that addition
};

class TripSimulator {
 public:
  TripSimulator(const Function& function, const Module& module, const LoopForest& loops, LoopId loop,
                std::optional<ValueFacts>& facts)
      : function_(function), module_(module), loops_(loops), id_(loop), facts_(facts) {
    for (const Value phi : phis(function, loops[loop].header))
      phis_.push_back({phi, evaluate(incoming_value(function, phi, loops[loop].preheader), 0)});
  }

  std::optional<bool> truth(Value condition) {
    const Symbolic result = evaluate(condition, 0);
    return result.is_known && !result.base ? std::optional(result.offset != 0) : std::nullopt;
  }

  // Gives whether anything is still known.
  bool advance() {
    std::vector<Binding> next;
    for (const Binding& phi : phis_) {
      const Symbolic value = evaluate(incoming_value(function_, phi.value, loops_[id_].latch), 0);
      if (value.is_known) next.push_back({phi.value, value});
    }
    phis_ = std::move(next);
    return !phis_.empty();
  }

 private:
  struct Binding {
    Value value;
    Symbolic symbolic;
  };
  // Nothing is remembered between evaluations, so this keeps each one small.
  static constexpr int kMaxDepth = 6;

  Symbolic evaluate(Value value, int depth) {
    const Instruction& instruction = function_[value];
    if (instruction.op == Op::Constant) return {.is_known = true, .base = {}, .offset = instruction.immediate};
    const Symbolic itself =
        loops_.contains(id_, instruction.block) ? Symbolic{} : Symbolic{.is_known = true, .base = value};
    if (instruction.op == Op::Phi) {
      const auto found = std::ranges::find(phis_, value, &Binding::value);
      return found == phis_.end() ? itself : found->symbolic;
    }
    const bool adds = instruction.op == Op::Add || instruction.op == Op::PointerAdd;
    if (depth == kMaxDepth || !has_property(instruction.op, kPure) || is_float(instruction.type) ||
        (itself.is_known && !adds))
      return itself;
    SmallVector<Symbolic, 3> operands;
    SmallVector<uint64_t, 3> constants;
    for (const Value operand : instruction.operands) {
      operands.push_back(evaluate(operand, depth + 1));
      if (operands.back().is_known && !operands.back().base) constants.push_back(operands.back().offset);
    }
    if (constants.size() == operands.size()) return of_bits(fold(module_, function_, instruction, constants));
    if (instruction.type == Type::I1 && constants.size() == 1 && instruction.op == (constants[0] ? Op::Or : Op::And))
      return of_bits(constants[0]);
    if (operands.size() != 2 || !operands[0].is_known || !operands[1].is_known) return itself;
    if (is_integer_comparison(instruction.op)) return of_bits(compare(instruction, operands[0], operands[1]));
    if (!adds || constants.empty()) return itself;
    Symbolic sum = operands[operands[0].base ? 0 : 1];
    const int64_t step = sign_extend(constants[0], bit_count(instruction.type));
    sum.offset += step;
    sum.flags &=
        instruction.op == Op::PointerAdd ? sum.flags : instruction.flags & (step < 0 ? kNoSignedWrap : UINT8_MAX);
    return is_small(step) && is_small(sum.offset) ? sum : itself;
  }

  static bool is_small(int64_t offset) { return offset == sign_extend(offset, 31); }
  static Symbolic of_bits(std::optional<uint64_t> bits) {
    return {.is_known = bits.has_value(), .base = {}, .offset = bits.value_or(0)};
  }

  std::optional<uint64_t> compare(const Instruction& test, const Symbolic& a, const Symbolic& b) {
    const Type type = function_[test.operands[0]].type;
    const bool is_signed = test.op == Op::SignedLess || test.op == Op::SignedLessEqual;
    const bool is_equality = test.op == Op::Equal || test.op == Op::NotEqual;
    if (a.base == b.base && (is_equality || (a.flags & b.flags & (is_signed ? kNoSignedWrap : kNoUnsignedWrap)))) {
      const auto difference = static_cast<int64_t>(a.offset - b.offset);
      if (is_equality) return (difference == 0) == (test.op == Op::Equal);
      return test.op == Op::SignedLess || test.op == Op::UnsignedLess ? difference < 0 : difference <= 0;
    }
    if (!facts_) facts_.emplace(function_, &module_);
    const Facts result = compare_facts(test.op, facts_of(a, type), facts_of(b, type));
    return result.is_constant() ? std::optional(result.unsigned_min) : std::nullopt;
  }

  Facts facts_of(const Symbolic& value, Type type) const {
    const Facts offset = constant_facts(value.offset & all_ones(type), type);
    return value.base ? sum_facts((*facts_)[value.base], offset, type) : offset;
  }

  const Function& function_;
  const Module& module_;
  const LoopForest& loops_;
  LoopId id_;
  std::optional<ValueFacts>& facts_;
  std::vector<Binding> phis_;
};

std::vector<BlockId> exiting_blocks(const Function& function, const LoopForest& loops, LoopId loop) {
  std::vector<BlockId> exiting;
  for (const BlockId block : loops[loop].blocks) {
    if (std::ranges::any_of(function.blocks[block].successors,
                            [&](BlockId next) { return !loops.contains(loop, next); }))
      exiting.push_back(block);
  }
  return exiting;
}

}  // namespace

std::optional<TripBound> bound_trips(const Function& function, const Module& module, const Dominators& dominators,
                                     const LoopForest& loops, LoopId loop, uint32_t limit,
                                     std::optional<ValueFacts>& facts) {
  constexpr uint32_t kMaxUndecidedTrips = 64;
  std::vector<BlockId> tests = exiting_blocks(function, loops, loop);
  bool is_exact = tests.size() == 1;
  std::erase_if(tests, [&](BlockId block) {
    return loops.loop_of(block) != loop || !dominators.dominates(block, loops[loop].latch);
  });
  TripSimulator simulator(function, module, loops, loop, facts);
  uint32_t undecided = 0;
  for (uint32_t trips = 1; trips <= limit && undecided <= kMaxUndecidedTrips; ++trips) {
    bool is_decided = false;
    for (const BlockId block : tests) {
      const std::optional<bool> truth = simulator.truth(function[terminator(function, block)].operands[0]);
      if (truth && !loops.contains(loop, function.blocks[block].successors[*truth ? 0 : 1]))
        return TripBound{trips, block, is_exact};
      is_decided |= truth.has_value();
    }
    is_exact &= is_decided;
    undecided += !is_decided;
    if (!simulator.advance()) break;
  }
  return std::nullopt;
}

std::optional<CountedLoop> match_counted_loop(const Function& function, const LoopForest& loops, LoopId id,
                                              std::span<const Value> fixed) {
  const Loop& loop = loops[id];
  auto moves = [&](Value value) {
    return loops.contains(id, function[value].block) && std::ranges::find(fixed, value) == fixed.end();
  };
  if (exiting_blocks(function, loops, id) != std::vector{loop.latch}) return std::nullopt;
  const Instruction& test = function[function[terminator(function, loop.latch)].operands[0]];
  if (test.op < Op::SignedLess || test.op > Op::UnsignedLessEqual) return std::nullopt;
  const SmallVector<BlockId, 2>& successors = function.blocks[loop.latch].successors;
  const bool continues_if_true = successors[0] == loop.header;
  const Op op = continues_if_true ? test.op : negated_when_swapped(test.op);
  const Value lesser = test.operands[continues_if_true ? 0 : 1];
  const Value greater = test.operands[continues_if_true ? 1 : 0];
  const bool rises = moves(lesser);
  const bool is_signed = op == Op::SignedLess || op == Op::SignedLessEqual;
  CountedLoop counted;
  counted.next = rises ? lesser : greater;
  counted.limit = rises ? greater : lesser;
  const Instruction& next = function[counted.next];
  if (next.op != Op::Add || moves(counted.limit)) return std::nullopt;
  const bool is_counter_first = loops.contains(id, function[next.operands[0]].block);
  counted.counter = next.operands[is_counter_first ? 0 : 1];
  counted.stride = next.operands[is_counter_first ? 1 : 0];
  if (loops.contains(id, function[counted.stride].block)) return std::nullopt;
  const std::optional<int64_t> step = signed_constant(function, counted.stride);
  counted.step = step.value_or(0);
  const Instruction& counter = function[counted.counter];
  if (step == 0 || counted.step != sign_extend(counted.step, 24) || (counted.step >= 0) != rises ||
      counter.op != Op::Phi || counter.block != loop.header ||
      incoming_value(function, counted.counter, loop.latch) != counted.next)
    return std::nullopt;
  counted.start = incoming_value(function, counted.counter, loop.preheader);
  counted.order = is_signed ? Op::SignedLess : Op::UnsignedLess;
  counted.includes_limit = op != counted.order;
  counted.exit = successors[continues_if_true ? 1 : 0];
  return counted;
}

}  // namespace wavecc::opt
