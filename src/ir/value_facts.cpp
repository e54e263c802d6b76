#include "ir/value_facts.h"

#include <algorithm>

#include "ir/cfg.h"
#include "ir/queries.h"

namespace wavecc::ir {
namespace {

// Wide enough for the exact sum or signed product of any two bounds.
__extension__ using Wide = __int128;

struct Interval {
  Wide low;
  Wide high;
};

Facts unknown(unsigned bits) {
  const auto signed_max = static_cast<int64_t>(low_bits(bits - 1));
  return {.unsigned_max = low_bits(bits), .signed_min = -signed_max - 1, .signed_max = signed_max};
}

Facts exactly(uint64_t value, unsigned bits) {
  return {~value & low_bits(bits), value, value, value, sign_extend(value, bits), sign_extend(value, bits)};
}

unsigned width_of(Type type) { return std::clamp(bit_count(type), 1U, 64U); }

// Lets each of the three views tighten the others. Contradictory facts belong to code that never runs.
Facts reconciled(Facts facts, unsigned bits) {
  const uint64_t mask = low_bits(bits);
  const uint64_t sign = uint64_t{1} << (bits - 1);
  facts.zeros &= mask;
  facts.ones &= mask;
  facts.unsigned_min = std::max(facts.unsigned_min, facts.ones);
  facts.unsigned_max = std::min(facts.unsigned_max, ~facts.zeros & mask);
  facts.signed_min = std::max(facts.signed_min, sign_extend(facts.ones | (sign & ~facts.zeros), bits));
  facts.signed_max = std::min(facts.signed_max, sign_extend(~facts.zeros & (~sign | facts.ones), bits));
  if ((facts.signed_min < 0) == (facts.signed_max < 0)) {
    facts.unsigned_min = std::max(facts.unsigned_min, static_cast<uint64_t>(facts.signed_min) & mask);
    facts.unsigned_max = std::min(facts.unsigned_max, static_cast<uint64_t>(facts.signed_max) & mask);
  }
  if (((facts.unsigned_min ^ facts.unsigned_max) & sign) == 0) {
    facts.signed_min = std::max(facts.signed_min, sign_extend(facts.unsigned_min, bits));
    facts.signed_max = std::min(facts.signed_max, sign_extend(facts.unsigned_max, bits));
  }
  const uint64_t shared = mask & ~low_bits(std::bit_width(facts.unsigned_min ^ facts.unsigned_max));
  facts.zeros |= shared & ~facts.unsigned_min;
  facts.ones |= shared & facts.unsigned_min;
  const bool is_possible =
      facts.unsigned_min <= facts.unsigned_max && facts.signed_min <= facts.signed_max && !(facts.zeros & facts.ones);
  return is_possible ? facts : unknown(bits);
}

Facts unsigned_range(uint64_t low, uint64_t high, unsigned bits) {
  Facts facts = unknown(bits);
  facts.unsigned_min = low;
  facts.unsigned_max = high;
  return facts;
}

Facts signed_range(int64_t low, int64_t high, unsigned bits) {
  Facts facts = unknown(bits);
  facts.signed_min = low;
  facts.signed_max = high;
  return facts;
}

Facts either(const Facts& a, const Facts& b) {
  return {a.zeros & b.zeros,
          a.ones & b.ones,
          std::min(a.unsigned_min, b.unsigned_min),
          std::max(a.unsigned_max, b.unsigned_max),
          std::min(a.signed_min, b.signed_min),
          std::max(a.signed_max, b.signed_max)};
}

// The exact results of an add, subtract or multiply, before any wrapping.
Interval signed_results(Op op, const Facts& a, const Facts& b) {
  const Wide a_low = a.signed_min;
  const Wide a_high = a.signed_max;
  if (op == Op::Subtract) return {a_low - b.signed_max, a_high - b.signed_min};
  if (op != Op::Multiply) return {a_low + b.signed_min, a_high + b.signed_max};
  const auto [low, high] =
      std::minmax({a_low * b.signed_min, a_low * b.signed_max, a_high * b.signed_min, a_high * b.signed_max});
  return {low, high};
}

Interval unsigned_results(Op op, const Facts& a, const Facts& b) {
  const Wide a_low = a.unsigned_min;
  const Wide a_high = a.unsigned_max;
  if (op == Op::Subtract) return {a_low - b.unsigned_max, a_high - b.unsigned_min};
  if (op != Op::Multiply) return {a_low + b.unsigned_min, a_high + b.unsigned_max};
  auto product = [](uint64_t x, uint64_t y) {
    uint64_t result = 0;
    return __builtin_mul_overflow(x, y, &result) ? Wide{1} << 64 : Wide{result};
  };
  return {product(a.unsigned_min, b.unsigned_min), product(a.unsigned_max, b.unsigned_max)};
}

uint8_t flags_of_ranges(Interval as_signed, Interval as_unsigned, unsigned bits) {
  const Facts whole = unknown(bits);
  uint8_t flags = 0;
  if (as_signed.low >= whole.signed_min && as_signed.high <= whole.signed_max) flags |= kNoSignedWrap;
  if (as_unsigned.low >= 0 && as_unsigned.high <= whole.unsigned_max) flags |= kNoUnsignedWrap;
  return flags;
}

Facts of_arithmetic(Op op, const Facts& a, const Facts& b, uint8_t flags, unsigned bits) {
  const Interval as_signed = signed_results(op, a, b);
  const Interval as_unsigned = unsigned_results(op, a, b);
  flags |= flags_of_ranges(as_signed, as_unsigned, bits);
  const Facts whole = unknown(bits);
  Facts result = whole;
  if (flags & kNoSignedWrap) {
    result.signed_min = std::clamp<Wide>(as_signed.low, whole.signed_min, whole.signed_max);
    result.signed_max = std::clamp<Wide>(as_signed.high, whole.signed_min, whole.signed_max);
  }
  if (flags & kNoUnsignedWrap) {
    result.unsigned_min = std::clamp<Wide>(as_unsigned.low, 0, whole.unsigned_max);
    result.unsigned_max = std::clamp<Wide>(as_unsigned.high, 0, whole.unsigned_max);
  }
  if (op == Op::Multiply) {
    result.zeros = low_bits(a.trailing_zeros() + b.trailing_zeros());
    return result;
  }
  // The largest and smallest possible operands bound every carry; where the two agree, the carry is known.
  const bool subtracts = op == Op::Subtract;
  const uint64_t b_zeros = subtracts ? b.ones : b.zeros;
  const uint64_t b_ones = subtracts ? b.zeros : b.ones;
  const uint64_t largest = ~a.zeros + ~b_zeros + subtracts;
  const uint64_t smallest = a.ones + b_ones + subtracts;
  const uint64_t known_carries = ~(largest ^ a.zeros ^ b_zeros) | (smallest ^ a.ones ^ b_ones);
  const uint64_t known = (a.zeros | a.ones) & (b_zeros | b_ones) & known_carries;
  result.zeros = ~smallest & known;
  result.ones = smallest & known;
  return result;
}

// The factor that a left shift by a value with these facts multiplies by.
Facts shift_factor(const Facts& amount, unsigned bits) {
  const bool is_in_range = amount.unsigned_max < bits;
  const unsigned low = is_in_range ? amount.unsigned_min : 0;
  const unsigned high = is_in_range ? amount.unsigned_max : bits - 1;
  return {.zeros = low_bits(low),
          .unsigned_min = uint64_t{1} << low,
          .unsigned_max = uint64_t{1} << high,
          .signed_min = high == 63 ? INT64_MIN : int64_t{1} << low,
          .signed_max = high == 63 ? INT64_MAX : int64_t{1} << high};
}

Facts of_shift(Op op, const Facts& a, const Facts& amount, uint8_t flags, unsigned bits) {
  const Facts factor = shift_factor(amount, bits);
  const unsigned low = std::countr_zero(factor.unsigned_min);
  const unsigned high = std::countr_zero(factor.unsigned_max);
  Facts result;
  if (op == Op::ShiftLeft) {
    result = of_arithmetic(Op::Multiply, a, factor, flags, bits);
    if (low == high) result.zeros |= a.zeros << low, result.ones = a.ones << low;
  } else if (op == Op::ShiftRightLogical) {
    result = unsigned_range(a.unsigned_min >> high, a.unsigned_max >> low, bits);
    if (low == high) result.zeros = a.zeros >> low, result.ones = a.ones >> low;
  } else {
    result = signed_range(std::min(a.signed_min >> low, a.signed_min >> high),
                          std::max(a.signed_max >> low, a.signed_max >> high), bits);
    if (low == high) result.zeros = sign_extend(a.zeros, bits) >> low, result.ones = sign_extend(a.ones, bits) >> low;
  }
  return result;
}

Facts of_bitwise(Op op, const Facts& a, const Facts& b, unsigned bits) {
  Facts result = unknown(bits);
  if (op == Op::And) {
    result.zeros = a.zeros | b.zeros;
    result.ones = a.ones & b.ones;
    result.unsigned_max = std::min(a.unsigned_max, b.unsigned_max);
  } else if (op == Op::Or) {
    result.zeros = a.zeros & b.zeros;
    result.ones = a.ones | b.ones;
    result.unsigned_min = std::max(a.unsigned_min, b.unsigned_min);
    result.unsigned_max = std::min<Wide>(Wide{a.unsigned_max} + b.unsigned_max, result.unsigned_max);
  } else {
    result.zeros = (a.zeros & b.zeros) | (a.ones & b.ones);
    result.ones = (a.zeros & b.ones) | (a.ones & b.zeros);
  }
  // Two sign-extended values give another.
  auto magnitude = [](const Facts& facts) { return std::max(facts.signed_max, ~facts.signed_min); };
  result.signed_max = low_bits(std::bit_width(static_cast<uint64_t>(std::max(magnitude(a), magnitude(b)))));
  result.signed_min = ~result.signed_max;
  return result;
}

// Dividing by zero gives an unspecified value, so the bounds need not cover it.
Facts of_division(Op op, const Facts& a, const Facts& b, unsigned bits) {
  const bool is_unsigned =
      op == Op::UnsignedDivide || op == Op::UnsignedRemainder || (a.is_non_negative() && b.is_non_negative());
  const bool is_quotient = op == Op::UnsignedDivide || op == Op::SignedDivide;
  if (b.unsigned_max == 0) return unknown(bits);
  if (is_unsigned && is_quotient)
    return unsigned_range(a.unsigned_min / b.unsigned_max, a.unsigned_max / std::max<uint64_t>(b.unsigned_min, 1),
                          bits);
  if (is_unsigned) return unsigned_range(0, std::min(a.unsigned_max, b.unsigned_max - 1), bits);
  const int64_t low = std::min<int64_t>(a.signed_min, 0);
  const int64_t high = std::max<int64_t>(a.signed_max, 0);
  if (is_quotient) {
    const int64_t least = std::max<int64_t>(b.signed_min, 1);
    return b.is_non_negative() ? signed_range(low / least, high / least, bits) : unknown(bits);
  }
  const int64_t limit = std::max(b.signed_max > 0 ? b.signed_max - 1 : 0, ~b.signed_min);
  return signed_range(std::max(low, -limit), std::min(high, limit), bits);
}

Facts of_extremum(Op op, const Facts& a, const Facts& b) {
  Facts result = either(a, b);
  if (op == Op::SignedMinimum) result.signed_max = std::min(a.signed_max, b.signed_max);
  if (op == Op::SignedMaximum) result.signed_min = std::max(a.signed_min, b.signed_min);
  if (op == Op::UnsignedMinimum) result.unsigned_max = std::min(a.unsigned_max, b.unsigned_max);
  if (op == Op::UnsignedMaximum) result.unsigned_min = std::max(a.unsigned_min, b.unsigned_min);
  return result;
}

Facts of_comparison(Op op, const Facts& a, const Facts& b) {
  auto decided = [](bool always, bool never) { return always || never ? exactly(always, 1) : unknown(1); };
  switch (op) {
    case Op::SignedLess:
      return decided(a.signed_max < b.signed_min, a.signed_min >= b.signed_max);
    case Op::SignedLessEqual:
      return decided(a.signed_max <= b.signed_min, a.signed_min > b.signed_max);
    case Op::UnsignedLess:
      return decided(a.unsigned_max < b.unsigned_min, a.unsigned_min >= b.unsigned_max);
    case Op::UnsignedLessEqual:
      return decided(a.unsigned_max <= b.unsigned_min, a.unsigned_min > b.unsigned_max);
    default:
      break;
  }
  const bool differ = (a.zeros & b.ones) || (a.ones & b.zeros) || a.unsigned_max < b.unsigned_min ||
                      b.unsigned_max < a.unsigned_min || a.signed_max < b.signed_min || b.signed_max < a.signed_min;
  const bool agree = a.is_constant() && b.is_constant() && !differ;
  return op == Op::Equal ? decided(agree, differ) : decided(differ, agree);
}

Facts of_sign_extension(const Facts& a, unsigned from, unsigned bits) {
  const Facts narrow = a.fits_signed(from) ? a : unknown(from);
  Facts result = signed_range(narrow.signed_min, narrow.signed_max, bits);
  result.zeros = sign_extend(a.zeros, from);
  result.ones = sign_extend(a.ones, from);
  return result;
}

Facts of_low_word(const Facts& a) {
  Facts result = a.fits_signed(32) ? signed_range(a.signed_min, a.signed_max, 32) : unknown(32);
  if (a.fits_unsigned(32)) result.unsigned_min = a.unsigned_min, result.unsigned_max = a.unsigned_max;
  result.zeros = a.zeros;
  result.ones = a.ones;
  return result;
}

Facts of_load(Width width, unsigned bits) {
  switch (width) {
    case Width::Unsigned8:
      return unsigned_range(0, UINT8_MAX, bits);
    case Width::Signed8:
      return signed_range(INT8_MIN, INT8_MAX, bits);
    case Width::Unsigned16:
      return unsigned_range(0, UINT16_MAX, bits);
    case Width::Signed16:
      return signed_range(INT16_MIN, INT16_MAX, bits);
    case Width::Whole:
      break;
  }
  return unknown(bits);
}

Facts of_conversion(const Instruction& instruction, Type from, const Facts& a, unsigned bits) {
  switch (instruction.op) {
    case Op::ZeroExtend: {
      Facts result = unsigned_range(a.unsigned_min, a.unsigned_max, bits);
      result.zeros = a.zeros;
      result.ones = a.ones;
      return result;
    }
    case Op::SignExtend:
      return of_sign_extension(a, 32, bits);
    case Op::SignExtendBits:
      return of_sign_extension(a, instruction.immediate, bits);
    case Op::Extract:
      if (word_count(from) != 2) return unknown(bits);
      return of_low_word(
          instruction.immediate == 0 ? a : reconciled(of_shift(Op::ShiftRightLogical, a, exactly(32, 32), 0, 64), 64));
    case Op::Bitcast:
      return a;
    default:
      return of_low_word(a);
  }
}

// Narrows `facts` by "value op limit" being true, or by "limit op value" if `is_right`.
void constrain(Facts& facts, Op op, const Facts& limit, bool is_right) {
  const int strict = op == Op::SignedLess || op == Op::UnsignedLess;
  if (op == Op::SignedLess || op == Op::SignedLessEqual) {
    if (is_right && limit.signed_min < INT64_MAX)
      facts.signed_min = std::max(facts.signed_min, limit.signed_min + strict);
    if (!is_right && limit.signed_max > INT64_MIN)
      facts.signed_max = std::min(facts.signed_max, limit.signed_max - strict);
  } else if (op == Op::UnsignedLess || op == Op::UnsignedLessEqual) {
    if (is_right) facts.unsigned_min = std::max(facts.unsigned_min, limit.unsigned_min + strict);
    if (!is_right) facts.unsigned_max = std::min(facts.unsigned_max, limit.unsigned_max - strict);
  }
}

}  // namespace

Facts constant_facts(uint64_t bits, Type type) { return exactly(bits, width_of(type)); }

Facts sum_facts(const Facts& left, const Facts& right, Type type) {
  return reconciled(of_arithmetic(Op::Add, left, right, 0, width_of(type)), width_of(type));
}

Facts compare_facts(Op op, const Facts& left, const Facts& right) { return of_comparison(op, left, right); }

ValueFacts::ValueFacts(const Function& function, const Module* module, Incremental)
    : function_(function), module_(module), facts_(function.value_count()), is_known_(function.value_count()) {}

ValueFacts::ValueFacts(const Function& function, const Module* module, LaunchShape shape)
    : ValueFacts(function, module, Incremental{}) {
  shape_ = shape;
  for (const BlockId block : reverse_post_order(function))
    for (const Value value : function.blocks[block].body) update(value);
}

void ValueFacts::set(Value value, const Facts& facts) {
  if (value.index >= facts_.size()) {
    facts_.resize(function_.value_count() + function_.value_count() / 2);
    is_known_.resize(facts_.size());
  }
  facts_[value.index] = facts;
  is_known_[value.index] = 1;
}

Facts ValueFacts::without_analysis(Value value) const {
  // No frame is aligned more strictly than this.
  constexpr uint32_t kStackAlignment = 16;
  const Instruction& instruction = function_[value];
  const unsigned bits = width_of(instruction.type);
  uint32_t alignment = 1;
  switch (instruction.op) {
    case Op::Constant:
      return exactly(instruction.immediate, bits);
    case Op::FunctionAddress:
      break;
    case Op::GlobalAddress:
      alignment = module_ ? module_->globals[instruction.immediate].alignment : 1;
      break;
    case Op::KernelArguments:
      alignment = 16;
      break;
    case Op::StackAddress:
      alignment = std::min(function_.stack_slots[instruction.immediate].alignment, kStackAlignment);
      break;
    default:
      return unknown(bits);
  }
  return {.zeros = alignment - 1, .unsigned_min = alignment};
}

bool ValueFacts::are_disjoint(Value left, Value right) const {
  return ((*this)[left].zeros | (*this)[right].zeros) == all_ones(function_[left].type);
}

uint8_t ValueFacts::provable_flags(const Instruction& instruction) const {
  const unsigned bits = bit_count(instruction.type);
  const bool shifts = instruction.op == Op::ShiftLeft;
  const Op op = shifts ? Op::Multiply : instruction.op;
  const Facts a = (*this)[instruction.operands[0]];
  Facts b = (*this)[instruction.operands[1]];
  if (shifts) b = shift_factor(b, bits);
  // An add with no carries cannot wrap, whatever its operands' ranges.
  if (op == Op::Add && (a.zeros | b.zeros) == low_bits(bits)) return kNoSignedWrap | kNoUnsignedWrap;
  return flags_of_ranges(signed_results(op, a, b), unsigned_results(op, a, b), bits);
}

Facts ValueFacts::of_launch_value(const Instruction& instruction) const {
  const uint64_t threads = std::min(function_.max_block_threads, instruction.immediate == 2 ? 64U : 1024U);
  const bool is_regular_axis = shape_ == LaunchShape::Regular && instruction.immediate == 0;
  uint64_t blocks = instruction.immediate == 0 ? INT32_MAX : UINT16_MAX;
  if (is_regular_axis) blocks = kMaxRegularBlocks;
  switch (instruction.op) {
    case Op::ThreadId:
      return unsigned_range(0, threads - 1, 32);
    case Op::BlockSize: {
      Facts size = unsigned_range(1, threads, 32);
      if (is_regular_axis && threads >= kWarpSize) size.zeros |= kWarpSize - 1;
      return size;
    }
    case Op::BlockId:
      return unsigned_range(0, blocks - 1, 32);
    case Op::GridSize:
      return unsigned_range(1, blocks, 32);
    default:
      return unsigned_range(0, 31, 32);
  }
}

Facts ValueFacts::derive(const Instruction& instruction, Value self) const {
  const unsigned bits = width_of(instruction.type);
  const Op op = instruction.op;
  if (!is_integer(instruction.type) && instruction.type != Type::I1 && instruction.type != Type::Ptr)
    return unknown(bits);
  auto operand = [&](size_t index) { return (*this)[instruction.operands[index]]; };
  auto unreconciled = [&]() -> Facts {
    if (is_shift(op)) return of_shift(op, operand(0), operand(1), instruction.flags, bits);
    if (is_division(op)) return of_division(op, operand(0), operand(1), bits);
    if (is_integer_comparison(op)) return of_comparison(op, operand(0), operand(1));
    switch (op) {
      case Op::Phi:
        return of_phi(instruction, self);
      case Op::Select:
        return either(operand(1), operand(2));
      case Op::Add:
      case Op::Subtract:
      case Op::Multiply:
        return of_arithmetic(op, operand(0), operand(1), instruction.flags, bits);
      case Op::PointerAdd:
        return of_arithmetic(Op::Add, operand(0), operand(1), 0, bits);
      case Op::UnsignedMultiplyHigh:
        return unsigned_range(0, bits == 32 ? operand(0).unsigned_max * operand(1).unsigned_max >> 32 : UINT64_MAX,
                              bits);
      case Op::And:
      case Op::Or:
      case Op::Xor:
        return of_bitwise(op, operand(0), operand(1), bits);
      case Op::SignedMinimum:
      case Op::SignedMaximum:
      case Op::UnsignedMinimum:
      case Op::UnsignedMaximum:
        return of_extremum(op, operand(0), operand(1));
      case Op::PopulationCount:
      case Op::LeadingZeros:
      case Op::TrailingZeros:
        return unsigned_range(0, op != Op::PopulationCount && operand(0).is_nonzero() ? 31 : 32, 32);
      case Op::SegmentOffset: {
        Facts result = of_low_word(operand(0));
        const Op base = function_[instruction.operands[0]].op;
        if (base == Op::GlobalAddress) result.unsigned_max = low_bits(18);
        if (base == Op::StackAddress) result.unsigned_max = low_bits(22);
        return result;
      }
      case Op::ZeroExtend:
      case Op::SignExtend:
      case Op::SignExtendBits:
      case Op::Truncate:
      case Op::Extract:
      case Op::Bitcast:
        return of_conversion(instruction, function_[instruction.operands[0]].type, operand(0), bits);
      case Op::BitsOfHalf:
        return of_load(Width::Unsigned16, bits);
      case Op::Load:
        return of_load(instruction.width, bits);
      case Op::FirstLane:
      case Op::LastLane:
        return operand(0);
      case Op::ThreadId:
      case Op::BlockSize:
      case Op::BlockId:
      case Op::GridSize:
      case Op::LaneId:
        return of_launch_value(instruction);
      case Op::WaveLane:
        return unsigned_range(0, 2 * kWarpSize - 1, bits);
      default:
        return unknown(bits);
    }
  };
  return reconciled(unreconciled(), bits);
}

// What the branches that lead to an edge say about a value that travels along it.
Facts ValueFacts::on_edge(Facts facts, Value value, BlockId from, BlockId to) const {
  for (int steps = 0; steps < 3; ++steps) {
    const Block& block = function_.blocks[from];
    if (block.successors.size() == 2) {
      const bool holds = block.successors[0] == to;
      SmallVector<Value, 4> tests{function_[block.body.back()].operands[0]};
      for (size_t i = 0; i < tests.size(); ++i) {
        const Instruction& test = function_[tests[i]];
        if (test.op == (holds ? Op::And : Op::Or) && tests.size() < 4) tests.append(test.operands);
        if (!is_integer_comparison(test.op) || !test.operands.contains(value)) continue;
        const bool is_right = test.operands[1] == value;
        constrain(facts, holds ? test.op : negated_when_swapped(test.op), (*this)[test.operands[is_right ? 0 : 1]],
                  is_right == holds);
      }
    }
    if (block.predecessors.size() != 1 || function_[value].block == from) break;
    to = from;
    from = block.predecessors[0];
  }
  return facts;
}

// By induction: what holds of `next` if it is reached from the phi by steps that all keep it on one side of `start`.
Facts ValueFacts::of_recurrence(Value phi, Value next, const Facts& start) const {
  const unsigned bits = width_of(function_[phi].type);
  const Facts whole = unknown(bits);
  Facts result = start;
  result.zeros = low_bits(start.trailing_zeros());
  result.ones = 0;
  for (int steps = 0; next != phi; ++steps) {
    const Instruction& step = function_[next];
    if (steps == 16 || step.operands.size() != 2 || step.op == Op::Phi) return whole;
    const bool is_swapped = step.op == Op::Add && step.operands[1] == phi;
    const Facts amount = (*this)[step.operands[is_swapped ? 0 : 1]];
    const bool adds = step.op == Op::Add || step.op == Op::PointerAdd;
    const bool shrinks = step.op == Op::ShiftRightLogical || step.op == Op::UnsignedDivide || step.op == Op::And ||
                         (result.is_non_negative() && (step.op == Op::ShiftRightArithmetic ||
                                                       (step.op == Op::SignedDivide && amount.is_non_negative())));
    if (adds || step.op == Op::Subtract) {
      const bool rises = adds ? amount.signed_min >= 0 : amount.signed_max <= 0;
      const bool falls = adds ? amount.signed_max <= 0 : amount.signed_min >= 0;
      if (!step.has(kNoSignedWrap) || !rises) result.signed_min = whole.signed_min;
      if (!step.has(kNoSignedWrap) || !falls) result.signed_max = whole.signed_max;
      if (!step.has(kNoUnsignedWrap) || !adds) result.unsigned_min = 0;
      if (!step.has(kNoUnsignedWrap) || adds) result.unsigned_max = whole.unsigned_max;
      result.zeros &= low_bits(amount.trailing_zeros());
    } else if (shrinks && step.operands[0] == phi && steps == 0) {
      result = unsigned_range(0, start.unsigned_max, bits);
    } else {
      return whole;
    }
    next = step.operands[is_swapped ? 1 : 0];
  }
  return result;
}

Facts ValueFacts::of_phi(const Instruction& phi, Value self) const {
  const unsigned bits = width_of(phi.type);
  const SmallVector<BlockId, 2>& predecessors = function_.blocks[phi.block].predecessors;
  auto arriving = [&](const Facts& facts, size_t index) {
    return reconciled(on_edge(facts, phi.operands[index], predecessors[index], phi.block), bits);
  };
  std::optional<Facts> result;
  SmallVector<uint32_t, 4> pending;
  for (size_t i = 0; i < phi.operands.size(); ++i) {
    const Value operand = phi.operands[i];
    if (!has_property(function_[operand].op, kLeaf) &&
        (operand.index >= is_known_.size() || !is_known_[operand.index])) {
      pending.push_back(i);
      continue;
    }
    const Facts facts = arriving((*this)[operand], i);
    result = result ? either(*result, facts) : facts;
  }
  if (!result) return unknown(bits);
  for (const uint32_t i : pending) {
    const Facts next = pending.size() == 1 ? of_recurrence(self, phi.operands[i], *result) : unknown(bits);
    result = either(*result, arriving(next, i));
  }
  return *result;
}

}  // namespace wavecc::ir
