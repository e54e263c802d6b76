// 128-bit integers, as pairs of I64s.
#include <cstdint>

#include "lower/emitter.h"
#include "support/error.h"

namespace wavecc::lower {

using ir::Op;
using ir::Value;
using sema::Operator;

Scalar Emitter::apply_wide(Operator op, bool is_signed, Scalar left, Scalar right) {
  const auto halves = [&](Op half) {
    return Scalar{binary(half, left.low, right.low), binary(half, left.high, right.high)};
  };
  const auto with_carry = [&](Op half, Scalar result, Value carries) {
    const Value carry = convert(Op::ZeroExtend, ir::Type::I64, convert(Op::ZeroExtend, ir::Type::I32, carries));
    return Scalar{result.low, binary(half, result.high, carry)};
  };
  switch (op) {
    case Operator::BitAnd:
      return halves(Op::And);
    case Operator::BitOr:
      return halves(Op::Or);
    case Operator::BitXor:
      return halves(Op::Xor);
    case Operator::Add: {
      const Scalar sum = halves(Op::Add);
      return with_carry(Op::Add, sum, compare(Op::UnsignedLess, sum.low, left.low));
    }
    case Operator::Subtract: {
      const Scalar difference = halves(Op::Subtract);
      return with_carry(Op::Subtract, difference, compare(Op::UnsignedLess, left.low, right.low));
    }
    case Operator::Multiply: {
      Value high = binary(Op::UnsignedMultiplyHigh, left.low, right.low);
      high = binary(Op::Add, high, binary(Op::Multiply, left.low, right.high));
      high = binary(Op::Add, high, binary(Op::Multiply, left.high, right.low));
      return {binary(Op::Multiply, left.low, right.low), high};
    }
    case Operator::ShiftLeft:
    case Operator::ShiftRight:
      return shift_wide(op, is_signed, left, right.low);
    default:
      break;
  }
  if (!is_signed) return divide_wide(op, left, right);
  const Value is_left_negative = is_negative_wide(left);
  const Value is_right_negative = is_negative_wide(right);
  const Scalar dividend = negate_wide_if(is_left_negative, left);
  const Scalar result = divide_wide(op, dividend, negate_wide_if(is_right_negative, right));
  if (op == Operator::Remainder) return negate_wide_if(is_left_negative, result);
  return negate_wide_if(binary(Op::Xor, is_left_negative, is_right_negative), result);
}

// The IR takes each shift modulo 64, so the bits that cross between the halves move by 1 and then by 63 - count.
Scalar Emitter::shift_wide(Operator op, bool is_signed, Scalar value, Value count) {
  const bool is_left = op == Operator::ShiftLeft;
  const Op along = is_left ? Op::ShiftLeft : Op::ShiftRightLogical;
  const Op across = is_left ? Op::ShiftRightLogical : Op::ShiftLeft;
  const bool extends_sign = is_signed && !is_left;
  const Value source = is_left ? value.low : value.high;
  const Value moved = binary(extends_sign ? Op::ShiftRightArithmetic : along, source, count);
  const Value complement = bitwise_not(count);
  const Value crossing = binary(across, binary(across, source, 1), complement);
  const Value merged = binary(Op::Or, binary(along, is_left ? value.high : value.low, count), crossing);
  const Value fill = extends_sign ? binary(Op::ShiftRightArithmetic, source, 63) : i64(0);
  const Value is_far = compare(Op::NotEqual, binary(Op::And, count, 64), 0);
  return is_left ? select_wide(is_far, {fill, moved}, {moved, merged})
                 : select_wide(is_far, {moved, fill}, {merged, moved});
}

// Long division of unsigned values, a bit at a time. The quotient enters `bits` as the dividend leaves it.
Scalar Emitter::divide_wide(Operator op, Scalar dividend, Scalar divisor) {
  const ir::BlockId loop = create_block();
  const ir::BlockId exit = create_block();
  function().blocks[loop].unroll = 1;
  jump(loop);
  append_to(loop);
  const auto start = [&](Value initial) { return phi(loop, type_of(initial), {initial}); };
  const Scalar bits = {start(dividend.low), start(dividend.high)};
  const Scalar rest = {start(i64(0)), start(i64(0))};
  const Value count = start(i32(0));

  Scalar doubled = apply_wide(Operator::Add, /*is_signed=*/false, rest, rest);
  doubled.low = binary(Op::Or, doubled.low, binary(Op::ShiftRightLogical, bits.high, 63));
  const Value fits = bitwise_not(less_wide(/*is_signed=*/false, doubled, divisor));
  const Scalar next_rest =
      select_wide(fits, apply_wide(Operator::Subtract, /*is_signed=*/false, doubled, divisor), doubled);
  Scalar next_bits = apply_wide(Operator::Add, /*is_signed=*/false, bits, bits);
  next_bits.low = select(fits, binary(Op::Or, next_bits.low, 1), next_bits.low);
  const Value next_count = binary(Op::Add, count, 1);
  branch(compare(Op::NotEqual, next_count, 128), loop, exit);

  const auto repeat = [&](Value current, Value next) { function()[current].operands.push_back(next); };
  repeat(bits.low, next_bits.low);
  repeat(bits.high, next_bits.high);
  repeat(rest.low, next_rest.low);
  repeat(rest.high, next_rest.high);
  repeat(count, next_count);
  append_to(exit);
  return op == Operator::Divide ? next_bits : next_rest;
}

Scalar Emitter::negate_wide_if(Value condition, Scalar value) {
  return select_wide(condition, apply_wide(Operator::Subtract, /*is_signed=*/false, {i64(0), i64(0)}, value), value);
}

Scalar Emitter::select_wide(Value condition, Scalar if_true, Scalar if_false) {
  return {select(condition, if_true.low, if_false.low), select(condition, if_true.high, if_false.high)};
}

Value Emitter::less_wide(bool is_signed, Scalar left, Scalar right) {
  const Value by_high = compare(is_signed ? Op::SignedLess : Op::UnsignedLess, left.high, right.high);
  const Value by_low = compare(Op::UnsignedLess, left.low, right.low);
  return binary(Op::Or, by_high, binary(Op::And, compare(Op::Equal, left.high, right.high), by_low));
}

// Converts the top 64 bits, the last of which stands for all those below, and scales the result.
Value Emitter::wide_to_floating(Scalar value, bool is_signed, ir::Type to) {
  const Value is_negative = is_signed ? is_negative_wide(value) : boolean(false);
  const Scalar magnitude = negate_wide_if(is_negative, value);
  const Value zeros = leading_zeros(magnitude.high);
  const Scalar shifted = shift_wide(Operator::ShiftLeft, /*is_signed=*/false, magnitude, zeros);
  const Value has_more = compare(Op::NotEqual, shifted.low, 0);
  const Value top = select(has_more, binary(Op::Or, shifted.high, 1), shifted.high);
  const Value exponent = binary(Op::Subtract, i32(127 + 64), zeros);
  Value scale = convert(Op::Bitcast, ir::Type::F32, binary(Op::ShiftLeft, exponent, 23));
  if (to == ir::Type::F64) scale = convert(Op::FloatConvert, to, scale);
  const Value result = binary(Op::FloatMultiply, convert(Op::UnsignedToFloat, to, top), scale);
  return select(is_negative, unary(Op::FloatNegate, result), result);
}

Scalar Emitter::floating_to_wide(Value value) {
  if (type_of(value) == ir::Type::F32) value = convert(Op::FloatConvert, ir::Type::F64, value);
  const Value magnitude = unary(Op::FloatAbsolute, value);
  const Value upper = unary(Op::RoundToZero, binary(Op::FloatMultiply, magnitude, f64(0x1p-64)));
  const Value lower = emit(Op::FusedMultiplyAdd, ir::Type::F64, {upper, f64(-0x1p64), magnitude});
  const Scalar result = {convert(Op::FloatToUnsigned, ir::Type::I64, lower),
                         convert(Op::FloatToUnsigned, ir::Type::I64, upper)};
  return negate_wide_if(compare(Op::FloatLess, value, f64(0)), result);
}

}  // namespace wavecc::lower
