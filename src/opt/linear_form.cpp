#include "opt/linear_form.h"

#include <algorithm>
#include <bit>

#include "ir/queries.h"

namespace wavecc::opt {
namespace {

constexpr int kMaxSteps = 32;

// Turns 2^k * f * (x >> k) + f * (x & (2^k - 1)) into f * x.
void join_quotient_and_remainder(const Function& function, LinearForm& form) {
  for (Term& remainder : form.terms) {
    const Instruction& masked = function[remainder.value];
    const uint64_t mask = masked.op == Op::And ? constant_bits(function, masked.operands[1]).value_or(0) : 0;
    if (mask == 0 || mask > UINT16_MAX || !std::has_single_bit(mask + 1) || remainder.extension != Extension::None)
      continue;
    for (Term& quotient : form.terms) {
      const Instruction& shifted = function[quotient.value];
      if (shifted.op != Op::ShiftRightLogical || shifted.operands[0] != masked.operands[0] ||
          quotient.extension != Extension::None || !is_constant(function, shifted.operands[1], std::popcount(mask)) ||
          static_cast<uint64_t>(quotient.factor) != remainder.factor * (mask + 1))
        continue;
      remainder.value = masked.operands[0];
      quotient.factor = 0;
      break;
    }
  }
}

}  // namespace

int64_t extended_constant(const Instruction& constant, Extension extension) {
  return extension == Extension::Unsigned ? static_cast<int64_t>(constant.immediate)
                                          : sign_extend(constant.immediate, bit_count(constant.type));
}

LinearStep linear_step(const Function& function, const ValueFacts& facts, const Instruction& instruction,
                       Extension extension) {
  using Kind = LinearStep::Kind;
  const Op op = instruction.op;
  if (op == Op::SignExtend) return {Kind::Extended, 0, Extension::Signed};
  if (op == Op::ZeroExtend && instruction.type == Type::I64) {
    // Of a value that is not negative, the signed view sees through more, and agrees with other sign extensions.
    return {Kind::Extended, 0,
            facts[instruction.operands[0]].is_non_negative() ? Extension::Signed : Extension::Unsigned};
  }
  if (op == Op::PointerAdd || (op == Op::Or && facts.are_disjoint(instruction.operands[0], instruction.operands[1])))
    return {Kind::Sum, 0, extension};
  if (!is_exact(instruction, extension)) return {};
  if (op == Op::Add || op == Op::Subtract) return {op == Op::Add ? Kind::Sum : Kind::Difference, 0, extension};
  if ((op != Op::Multiply && op != Op::ShiftLeft) || function[instruction.operands[1]].op != Op::Constant) return {};
  const Instruction& amount = function[instruction.operands[1]];
  if (op == Op::Multiply) return {Kind::Scaled, extended_constant(amount, extension), extension};
  return amount.immediate < 31 ? LinearStep{Kind::Scaled, int64_t{1} << amount.immediate, extension} : LinearStep{};
}

LinearForm linear_form(const Function& function, const ValueFacts& facts, Value address) {
  using Kind = LinearStep::Kind;
  const unsigned bits = bit_count(function[address].type);
  auto product = [&](int64_t x, int64_t y) { return sign_extend(static_cast<uint64_t>(x) * y, bits); };
  auto sum = [&](int64_t x, int64_t y) { return sign_extend(static_cast<uint64_t>(x) + y, bits); };
  LinearForm form;
  SmallVector<Term, 8> work{{address, Extension::None, 1}};
  for (int steps = 0; !work.empty(); ++steps) {
    const Term term = work.back();
    work.pop_back();
    const Instruction& instruction = function[term.value];
    if (instruction.op == Op::Constant && instruction.type != Type::Ptr) {
      form.constant = sum(form.constant, product(term.factor, extended_constant(instruction, term.extension)));
      continue;
    }
    const LinearStep step =
        steps < kMaxSteps ? linear_step(function, facts, instruction, term.extension) : LinearStep{};
    if (step.kind == Kind::Opaque) {
      Term* known = std::ranges::find_if(form.terms, [&](const Term& other) {
        return other.value == term.value && other.extension == term.extension;
      });
      if (known == form.terms.end()) {
        form.terms.push_back(term);
      } else {
        known->factor = sum(known->factor, term.factor);
      }
      continue;
    }
    work.push_back({instruction.operands[0], step.extension,
                    step.kind == Kind::Scaled ? product(term.factor, step.factor) : term.factor});
    if (step.kind == Kind::Sum || step.kind == Kind::Difference)
      work.push_back({instruction.operands[1], step.extension, product(term.factor, step.kind == Kind::Sum ? 1 : -1)});
  }
  join_quotient_and_remainder(function, form);
  for (size_t i = form.terms.size(); i-- > 0;) {
    if (form.terms[i].factor != 0) continue;
    form.terms.erase_at(i);
    form.is_shorter = true;
  }
  std::ranges::sort(form.terms);
  return form;
}

LinearForm difference(const LinearForm& first, const LinearForm& second) {
  auto minus = [](int64_t x, int64_t y) { return static_cast<int64_t>(static_cast<uint64_t>(x) - y); };
  LinearForm result{first.terms, minus(first.constant, second.constant)};
  for (const Term& term : second.terms) {
    Term* same = std::ranges::find_if(result.terms, [&](const Term& other) {
      return other.value == term.value && other.extension == term.extension;
    });
    if (same == result.terms.end()) {
      result.terms.push_back({term.value, term.extension, minus(0, term.factor)});
    } else if (same->factor == term.factor) {
      result.terms.erase_at(same - result.terms.begin());
    } else {
      same->factor = minus(same->factor, term.factor);
    }
  }
  return result;
}

// Each of the two had one pointer among its terms, so either both of those are left or neither.
Value is_zero(Builder& builder, const LinearForm& distance) {
  Value sum = builder.i64(distance.constant);
  Value added;
  Value subtracted;
  for (const auto& [value, extension, factor] : distance.terms) {
    if (builder.type_of(value) == Type::Ptr) {
      (factor > 0 ? added : subtracted) = value;
    } else {
      sum = builder.binary(Op::Add, builder.binary(Op::Multiply, in_64_bits(builder, value, extension), factor), sum);
    }
  }
  if (!added) return builder.compare(Op::Equal, sum, uint64_t{0});
  return builder.compare(Op::Equal, builder.pointer_add(added, sum), subtracted);
}

std::optional<LaneSplit> split_by_lane(Builder& builder, const ValueFacts& facts, const UniformityGuess& uniformity,
                                       const LinearForm& form) {
  LaneSplit split{{}, {}, form.constant};
  uint64_t largest = 0;
  for (const Term& term : form.terms) {
    if (uniformity.seems_uniform(term.value)) {
      if (builder.type_of(term.value) == Type::Ptr) split.base = term.value;
      continue;
    }
    if (!facts[term.value].fits_unsigned(31) || term.factor < 0 || term.factor > INT32_MAX) return std::nullopt;
    largest += facts[term.value].unsigned_max * term.factor;
    if (largest > UINT32_MAX) return std::nullopt;
  }
  if (!split.base || largest == 0) return std::nullopt;
  Value lane_sum;
  // The terms are in the order of their making, so addresses that differ in a late one share the sum of the others.
  for (const auto& [value, extension, factor] : form.terms) {
    if (builder.type_of(value) == Type::Ptr) continue;
    if (uniformity.seems_uniform(value)) {
      split.base =
          builder.pointer_add(split.base, builder.binary(Op::Multiply, in_64_bits(builder, value, extension), factor));
      continue;
    }
    const Value word = builder.type_of(value) == Type::I32 ? value : builder.convert(Op::Truncate, Type::I32, value);
    const Value scaled = builder.binary(Op::Multiply, word, factor);
    lane_sum = lane_sum ? builder.binary(Op::Add, lane_sum, scaled) : scaled;
  }
  split.lane_offset = in_64_bits(builder, lane_sum, Extension::Unsigned);
  return split;
}

Value in_64_bits(Builder& builder, Value value, Extension extension) {
  if (extension == Extension::None) return value;
  return builder.convert(extension == Extension::Signed ? Op::SignExtend : Op::ZeroExtend, Type::I64, value);
}

}  // namespace wavecc::opt
