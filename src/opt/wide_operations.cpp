// Expands the 64-bit operations that the back end does not take: high products, minima and maxima, and conversions
// between I64 and floats.
#include "ir/queries.h"
#include "opt/constant_folding.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

// Long multiplication in base 2^32. Each step is a 32 by 32 bit product plus a 64-bit addend: one instruction.
Value unsigned_high_product(Builder& b, Value x, Value y) {
  auto low = [&](Value wide) { return widened(b, low_word(b, wide)); };
  auto high = [&](Value wide) { return widened(b, high_word(b, wide)); };
  const Value xs[] = {low(x), high(x)};
  const Value ys[] = {low(y), high(y)};
  auto multiply_add = [&](Value left, Value right, Value addend) {
    return b.binary(Op::Add, b.binary(Op::Multiply, left, right), addend);
  };
  const Value lowest =
      widened(b, b.binary(Op::UnsignedMultiplyHigh, b.function()[xs[0]].operands[0], b.function()[ys[0]].operands[0]));
  const Value first_middle = multiply_add(xs[1], ys[0], lowest);
  const Value second_middle = multiply_add(xs[0], ys[1], low(first_middle));
  const Value highest = multiply_add(xs[1], ys[1], high(first_middle));
  return b.binary(Op::Add, highest, high(second_middle));
}

Value sign_of(Builder& b, Value wide) { return b.binary(Op::ShiftRightArithmetic, wide, 63); }

Value signed_high_product(Builder& b, Value x, Value y) {
  Value product = unsigned_high_product(b, x, y);
  product = b.binary(Op::Subtract, product, b.binary(Op::And, sign_of(b, x), y));
  return b.binary(Op::Subtract, product, b.binary(Op::And, sign_of(b, y), x));
}

// The top 32 significant bits, with the lowest set if any below them is, round to float just as all 64 would.
Value unsigned_to_single(Builder& b, Value x) {
  const Value shift = b.unary(Op::LeadingZeros, high_word(b, x));
  const Value normalised = b.binary(Op::ShiftLeft, x, shift);
  const Value sticky = b.binary(Op::UnsignedMinimum, low_word(b, normalised), 1);
  const Value rounded = b.convert(Op::UnsignedToFloat, Type::F32, b.binary(Op::Or, high_word(b, normalised), sticky));
  const Value scale = b.binary(Op::ShiftLeft, b.binary(Op::Subtract, b.i32(127 + 32), shift), 23);
  return b.binary(Op::FloatMultiply, rounded, as_type(b, Type::F32, scale));
}

Value integer_to_float(Builder& b, Op op, Type type, Value x) {
  if (type == Type::F64) {
    // Both halves convert exactly, so the only rounding is that of the sum.
    return b.emit(
        Op::FusedMultiplyAdd, type,
        {b.convert(op, type, high_word(b, x)), b.f64(0x1p32), b.convert(Op::UnsignedToFloat, type, low_word(b, x))});
  }
  if (op == Op::UnsignedToFloat) return unsigned_to_single(b, x);
  const Value sign = sign_of(b, x);
  const Value magnitude =
      as_type(b, Type::I32, unsigned_to_single(b, b.binary(Op::Subtract, b.binary(Op::Xor, x, sign), sign)));
  return as_type(b, type, b.binary(Op::Or, magnitude, b.binary(Op::And, high_word(b, x), 0x80000000)));
}

// Out of range the result saturates, and a NaN gives 2^63, as on NVIDIA's GPUs.
Value float_to_integer(Builder& b, bool is_signed, Value x) {
  const Type type = b.type_of(x);
  auto number = [&](double value) { return b.constant(type, bits_of_float(type, value)); };
  const Value magnitude = is_signed ? b.unary(Op::FloatAbsolute, x) : b.binary(Op::FloatMaximum, x, number(0));
  const Value whole = b.unary(Op::RoundToZero, magnitude);
  const Value high = b.unary(Op::Floor, b.binary(Op::FloatMultiply, whole, number(0x1p-32)));
  const Value low = b.emit(Op::FusedMultiplyAdd, type, {high, number(-0x1p32), whole});
  Value result =
      b.emit(Op::Concatenate, Type::I64,
             {b.convert(Op::FloatToUnsigned, Type::I32, low), b.convert(Op::FloatToUnsigned, Type::I32, high)});
  const Value is_positive = b.compare(Op::FloatLess, number(0), x);
  if (is_signed) result = b.select(is_positive, result, b.negate(result));
  const Value fits = b.compare(Op::FloatLess, is_signed ? magnitude : x, number(is_signed ? 0x1p63 : 0x1p64));
  const Value bound = b.select(is_positive, b.i64(is_signed ? INT64_MAX : UINT64_MAX), b.i64(uint64_t{1} << 63));
  return b.select(fits, result, bound);
}

Value expand(Builder& b, Value, const Instruction& instruction) {
  const Value x = instruction.operands[0];
  const Value y = instruction.operands.back();
  switch (instruction.op) {
    case Op::UnsignedMultiplyHigh:
      return unsigned_high_product(b, x, y);
    case Op::SignedMultiplyHigh:
      return signed_high_product(b, x, y);
    case Op::SignedMinimum:
      return b.select(b.compare(Op::SignedLess, x, y), x, y);
    case Op::SignedMaximum:
      return b.select(b.compare(Op::SignedLess, x, y), y, x);
    case Op::UnsignedMinimum:
      return b.select(b.compare(Op::UnsignedLess, x, y), x, y);
    case Op::UnsignedMaximum:
      return b.select(b.compare(Op::UnsignedLess, x, y), y, x);
    case Op::FloatToSigned:
    case Op::FloatToUnsigned:
      return float_to_integer(b, instruction.op == Op::FloatToSigned, x);
    default:
      return integer_to_float(b, instruction.op, instruction.type, x);
  }
}

}  // namespace

bool expand_wide_operations(Function& function, const Context&) {
  auto is_wanted = [&](const Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::SignedToFloat || op == Op::UnsignedToFloat)
      return function[instruction.operands[0]].type == Type::I64;
    return instruction.type == Type::I64 &&
           (op == Op::SignedMultiplyHigh || op == Op::UnsignedMultiplyHigh || op == Op::FloatToSigned ||
            op == Op::FloatToUnsigned || (op >= Op::SignedMinimum && op <= Op::UnsignedMaximum));
  };
  return expand_instructions(function, is_wanted, expand);
}

}  // namespace wavecc::opt
