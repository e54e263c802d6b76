// The simplifier's rules for integer and pointer arithmetic.
#include <bit>

#include "opt/simplifier.h"

namespace wavecc::opt {
namespace {

// The flags that stay true when the constants of two chained adds, or multiplies, are combined into one.
uint8_t combined_flags(const Node& outer, const Node& inner, uint64_t first, uint64_t second) {
  const unsigned bits = bit_count(outer.type);
  int64_t exact = 0;
  const bool overflows = outer.op == Op::Add
                             ? __builtin_add_overflow(sign_extend(first, bits), sign_extend(second, bits), &exact)
                             : __builtin_mul_overflow(sign_extend(first, bits), sign_extend(second, bits), &exact);
  const uint8_t flags = outer.flags & inner.flags;
  return overflows || exact != sign_extend(exact, bits) ? flags & ~kNoSignedWrap : flags;
}

uint64_t sign_bit(Type type) { return uint64_t{1} << (bit_count(type) - 1); }

}  // namespace

Value Simplifier::simplify_add(const Node& n) {
  const Node left = node(n.a);
  if (const std::optional<uint64_t> addend = bits_of(n.b)) {
    if (*addend == 0) return n.a;
    if (const std::optional<uint64_t> inner = constant_of(left, Op::Add)) {
      // In `int i = threadIdx.x + ... + 1` the sum is unsigned. That i + 1 cannot wrap is what lets a[i + 1] share
      // the address of a[i], and is worth more than the addition that would be saved.
      if (n.type == Type::I32 && (n.flags & ~left.flags & kNoSignedWrap) != 0) return {};
      return make(Op::Add, left.a, *inner + *addend, combined_flags(n, left, *inner, *addend));
    }
    if (left.op == Op::Subtract && bits_of(left.a))
      return make(Op::Subtract, constant(n.type, *bits_of(left.a) + *addend), left.b);
    if (const Value inverted = negated_bits(n.a)) return make(Op::Subtract, constant(n.type, *addend - 1), inverted);
    return narrow_wide_arithmetic(n);
  }
  const Node right = node(n.b);
  if (n.a == n.b) return make(Op::ShiftLeft, n.a, 1, n.flags);
  if (const Value negated = negated_number(n.b))
    return make(Op::Subtract, n.a, negated, n.flags & right.flags & kNoSignedWrap);
  if (const Value negated = negated_number(n.a))
    return make(Op::Subtract, n.b, negated, n.flags & left.flags & kNoSignedWrap);
  if (left.op == Op::Subtract && left.b == n.b) return left.a;
  if (right.op == Op::Subtract && right.b == n.a) return right.a;
  if (const Value funnel = match_funnel_shift(n)) return funnel;
  return narrow_wide_arithmetic(n);
}

Value Simplifier::simplify_subtract(const Node& n) {
  if (n.a == n.b) return constant(n.type, 0);
  if (const std::optional<uint64_t> subtrahend = bits_of(n.b))
    return make(Op::Add, n.a, -*subtrahend, *subtrahend == sign_bit(n.type) ? 0 : n.flags & kNoSignedWrap);
  const Node left = node(n.a);
  const Node right = node(n.b);
  if (left.op == Op::Add && (left.a == n.b || left.b == n.b)) return left.a == n.b ? left.b : left.a;
  if (right.op == Op::Add && (right.a == n.a || right.b == n.a))
    return make_negative(right.a == n.a ? right.b : right.a);
  if (left.op == Op::Add && right.op == Op::Add && left.a == right.a) return make(Op::Subtract, left.b, right.b);
  if (right.op == Op::Subtract && right.a == n.a) return right.b;
  if (const Value negated = negated_number(n.b)) return make(Op::Add, n.a, negated);
  if (bits_of(n.a) && constant_of(right, Op::Add))
    return make(Op::Subtract, constant(n.type, *bits_of(n.a) - *bits_of(right.b)), right.a);
  if (left.op == Op::Bitcast && right.op == Op::Bitcast) {
    const Node end = node(left.a);
    const Node start = node(right.a);
    if (end.op == Op::PointerAdd && end.a == right.a) return end.b;
    if (end.op == Op::PointerAdd && start.op == Op::PointerAdd && end.a == start.a)
      return make(Op::Subtract, end.b, start.b);
  }
  return {};
}

Value Simplifier::simplify_multiply(const Node& n) {
  if (const std::optional<uint64_t> factor = bits_of(n.b)) {
    if (*factor == 0) return n.b;
    if (*factor == all_ones(n.type)) return make_negative(n.a);
    if (std::has_single_bit(*factor))
      return make(Op::ShiftLeft, n.a, std::countr_zero(*factor), *factor == sign_bit(n.type) ? 0 : n.flags);
    const Node left = node(n.a);
    std::optional<uint64_t> inner = constant_of(left, Op::Multiply);
    if (const std::optional<uint64_t> amount = constant_of(left, Op::ShiftLeft);
        amount && *amount + 1 < bit_count(n.type))
      inner = uint64_t{1} << *amount;
    if (inner) return make(Op::Multiply, left.a, *inner * *factor, combined_flags(n, left, *inner, *factor));
  }
  if (const Value condition = extended_boolean(n.a))
    return make(Op::Select, n.type, {condition, n.b, constant(n.type, 0)});
  if (const Value condition = extended_boolean(n.b))
    return make(Op::Select, n.type, {condition, n.a, constant(n.type, 0)});
  return narrow_wide_arithmetic(n);
}

// 64-bit arithmetic takes several instructions, and is not needed where operands and result all fit 32 bits.
Value Simplifier::narrow_wide_arithmetic(const Node& n) {
  auto is_narrow = [&](Value value) {
    return (op_of(value) == Op::ZeroExtend || op_of(value) == Op::Constant) && facts_[value].fits_unsigned(32);
  };
  if (n.type != Type::I64 || !is_narrow(n.a) || !is_narrow(n.b)) return {};
  if (!facts_.derive({.op = n.op, .type = n.type, .operands = {n.a, n.b}}).fits_unsigned(32)) return {};
  if (is_shift(n.op) && facts_[n.b].unsigned_max >= 32) return {};
  const Value left = make_low_word(n.a);
  return make(Op::ZeroExtend, Type::I64, {make(n.op, left, is_shift(n.op) ? n.b : make_low_word(n.b))});
}

Value Simplifier::simplify_division(const Node& n) {
  const bool is_signed = n.op == Op::SignedDivide || n.op == Op::SignedRemainder;
  const bool is_quotient = n.op == Op::SignedDivide || n.op == Op::UnsignedDivide;
  const Facts dividend = facts_[n.a];
  const Facts divisor = facts_[n.b];
  if (is(n.b, 1)) return is_quotient ? n.a : constant(n.type, 0);
  if (is_signed && is(n.b, UINT64_MAX)) return is_quotient ? make_negative(n.a) : constant(n.type, 0);
  if (is_signed && dividend.is_non_negative() && divisor.is_non_negative())
    return make(is_quotient ? Op::UnsignedDivide : Op::UnsignedRemainder, n.a, n.b);
  if (!is_signed) {
    if (dividend.unsigned_max < divisor.unsigned_min) return is_quotient ? constant(n.type, 0) : n.a;
    const Node power = node(n.b);
    Value amount = power.op == Op::ShiftLeft && is(power.a, 1) ? power.b : Value{};
    if (std::has_single_bit(bits_of(n.b).value_or(0))) amount = constant(Type::I32, std::countr_zero(power.immediate));
    if (amount && is_quotient) return make(Op::ShiftRightLogical, n.a, amount);
    if (amount) return make(Op::And, n.a, make(Op::Add, n.b, UINT64_MAX));
  }
  // The most negative 32-bit dividend is left out because its quotient by -1 needs 33 bits.
  const bool is_narrow = is_signed ? dividend.fits_signed(32) && divisor.fits_signed(32) &&
                                         (dividend.signed_min > INT32_MIN || divisor.is_non_negative())
                                   : dividend.fits_unsigned(32) && divisor.fits_unsigned(32);
  if (n.type != Type::I64 || !is_narrow) return {};
  const Value left = make_low_word(n.a);
  return make(is_signed ? Op::SignExtend : Op::ZeroExtend, Type::I64, {make(n.op, left, make_low_word(n.b))});
}

Value Simplifier::simplify_extremum(const Node& n) {
  const bool is_signed = n.op == Op::SignedMinimum || n.op == Op::SignedMaximum;
  const bool is_minimum = n.op == Op::SignedMinimum || n.op == Op::UnsignedMinimum;
  auto is_at_most = [&](Value x, Value y) {
    return x == y || (is_signed ? facts_[x].signed_max <= facts_[y].signed_min
                                : facts_[x].unsigned_max <= facts_[y].unsigned_min);
  };
  if (is_at_most(n.a, n.b)) return is_minimum ? n.a : n.b;
  if (is_at_most(n.b, n.a)) return is_minimum ? n.b : n.a;
  const Node left = node(n.a);
  if (bits_of(n.b) && constant_of(left, n.op)) return make(n.op, left.a, make(n.op, left.b, n.b));
  return {};
}

Value Simplifier::simplify_pointer_add(const Node& n) {
  const std::optional<uint64_t> offset = bits_of(n.b);
  if (!offset) return {};
  if (*offset == 0) return n.a;
  const Node base = node(n.a);
  const std::optional<uint64_t> inner = constant_of(base, Op::PointerAdd);
  return inner ? make(Op::PointerAdd, base.a, constant(Type::I64, *inner + *offset)) : Value{};
}

}  // namespace wavecc::opt
