#include "opt/affine_values.h"

#include <algorithm>
#include <utility>

#include "ir/cfg.h"
#include "opt/cost.h"

namespace wavecc::opt {
namespace {

using Kind = LinearStep::Kind;

constexpr int kMaxDepth = 8;

}  // namespace

bool AffineValues::moves(Value value) const {
  return loops_.contains(id_, function_[value].block) && std::ranges::find(fixed_, value) == fixed_.end();
}

// The operand of a product that stays the same, if there is one and the product is exact under `extension`.
std::optional<size_t> AffineValues::fixed_factor(const Instruction& product, Extension extension) const {
  if (product.op != Op::Multiply || !is_exact(product, extension)) return std::nullopt;
  if (!moves(product.operands[0])) return 0;
  return moves(product.operands[1]) ? std::nullopt : std::optional<size_t>(1);
}

// What a header's phi grows by on each trip.
Value AffineValues::increment_of(Value phi, Extension extension) const {
  if (function_[phi].op != Op::Phi || function_[phi].block != loops_[id_].header) return {};
  const Instruction& next = function_[incoming_value(function_, phi, loops_[id_].latch)];
  if ((next.op != Op::Add && next.op != Op::PointerAdd) || !is_exact(next, extension) || !next.operands.contains(phi))
    return {};
  const Value increment = next.operands[next.operands[0] == phi ? 1 : 0];
  return moves(increment) ? Value{} : increment;
}

std::optional<unsigned> AffineValues::cost_if_affine(Value value, Extension extension, int depth) const {
  if (!moves(value) || increment_of(value, extension)) return 0;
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

Value AffineValues::growth(Value value, Extension extension) {
  const Instruction instruction = function_[value];
  const Type type = instruction.type == Type::I32 && extension == Extension::None ? Type::I32 : Type::I64;
  if (!moves(value)) return builder_.constant(type, 0);
  if (const Value increment = increment_of(value, extension))
    return in_64_bits(builder_, on_first_trip(increment), extension);
  if (const std::optional<size_t> fixed = fixed_factor(instruction, extension)) {
    const Value moving = growth(instruction.operands[1 - *fixed], extension);
    const Value factor = in_64_bits(builder_, on_first_trip(instruction.operands[*fixed]), extension);
    return builder_.binary(Op::Multiply, factor, moving);
  }
  const LinearStep step = linear_step(function_, facts_, instruction, extension);
  const Value first = growth(instruction.operands[0], step.extension);
  if (step.kind == Kind::Extended) return first;
  if (step.kind == Kind::Scaled) return builder_.binary(Op::Multiply, first, step.factor);
  return builder_.binary(step.kind == Kind::Sum ? Op::Add : Op::Subtract, first,
                         growth(instruction.operands[1], step.extension));
}

Value AffineValues::on_first_trip(Value value) {
  if (!loops_.contains(id_, function_[value].block)) return value;
  if (function_[value].op == Op::Phi) return incoming_value(function_, value, loops_[id_].preheader);
  if (const auto known = first_values_.find(value.index); known != first_values_.end()) return known->second;
  Instruction copy = function_[value];
  for (Value& operand : copy.operands) operand = on_first_trip(operand);
  const Value first = builder_.insert(std::move(copy));
  facts_.update(first);
  return first_values_[value.index] = first;
}

}  // namespace wavecc::opt
