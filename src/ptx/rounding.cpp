// Rounding in any direction, on hardware that rounds to nearest: take the nearest result, find on which side of it the
// exact one lies, and step to the neighbour if that is the wrong side. A result that is rounded to odd can be rounded
// again, to a format with two bits fewer, as if it were exact (Boldo and Melquiond, 2008).
#include "ir/queries.h"
#include "ptx/emitter.h"

namespace wavecc::ptx {
namespace {

using ir::Op;
using ir::Value;

constexpr uint32_t kHalfNan = 0x7fff;
constexpr uint32_t kHalfExponent = 0x7c00;
constexpr uint32_t kBrainFloatExponent = 0x7f80;
constexpr uint32_t kFloatExponent = 0x7f800000;

DataType real_type(ir::Type type) { return type == ir::Type::F64 ? kF64 : kF32; }

Value nearest_brain_float(Emitter& ir, Value single) {
  const Value bits = ir.bits_of(single);
  const Value is_odd = ir.binary(Op::And, ir.binary(Op::ShiftRightLogical, bits, 16), 1);
  const Value biased = ir.binary(Op::Add, ir.binary(Op::Add, bits, UINT16_MAX / 2), is_odd);
  const Value rounded = ir.binary(Op::ShiftRightLogical, biased, 16);
  return ir.select(ir.is_nan(single), ir.i32(kHalfNan), rounded);
}

}  // namespace

Value Emitter::flush_denormal(Value value, DataType type) {
  if (type.bits == 64 || (type == kF32 && options_.flushes_denormals)) return value;
  const uint32_t exponent = type == kF16 ? kHalfExponent : type == kBF16 ? kBrainFloatExponent : kFloatExponent;
  const Value bits = bits_of(value);
  const Value zero = binary(Op::And, bits, uint64_t{1} << (type.bits - 1));
  return as(type_of(value), select(compare(Op::Equal, binary(Op::And, bits, exponent), 0), zero, bits));
}

Value Emitter::saturate(Value value) {
  return binary(Op::FloatMinimum, binary(Op::FloatMaximum, value, 0), real(type_of(value), 1));
}

Value Emitter::rectify(Value value) {
  const Value positive = binary(Op::FloatMaximum, value, 0);
  return select(is_nan(value), value, positive);
}

Value Emitter::widen(Value value, DataType type) {
  if (type == kF16) return convert(Op::FloatConvert, ir::Type::F32, convert(Op::HalfFromBits, ir::Type::F16, value));
  return type == kBF16 ? as(ir::Type::F32, binary(Op::ShiftLeft, value, 16)) : value;
}

// Adding one to a number's bits takes it away from zero, and from the greatest finite number to infinity.
Value Emitter::redirect(Value nearest, DataType type, Value is_too_high, Value is_too_low, Rounding rounding) {
  const Value bits = bits_of(nearest);
  const Value is_negative = compare(Op::NotEqual, binary(Op::And, bits, uint64_t{1} << (type.bits - 1)), 0);
  auto one_if = [&](Value condition) {
    return resize(number(condition), kU32.with_bits(ir::bit_count(type_of(bits))));
  };
  auto step = [&](Value is_wrong, Value goes_outwards) {
    const Value one = one_if(is_wrong);
    return binary(Op::Add, bits, select(goes_outwards, one, negate(one)));
  };
  if (rounding == Rounding::Down) return as(type_of(nearest), step(is_too_high, is_negative));
  if (rounding == Rounding::Up) return as(type_of(nearest), step(is_too_low, bitwise_not(is_negative)));
  Value result = binary(Op::Subtract, bits, one_if(select(is_negative, is_too_low, is_too_high)));
  if (rounding == Rounding::Odd) result = binary(Op::Or, result, one_if(binary(Op::Or, is_too_high, is_too_low)));
  return as(type_of(nearest), result);
}

Value Emitter::round_to(Value value, DataType to, Rounding rounding) {
  if (type_of(value) == to.held_as()) return value;
  if (to == kF64) return convert(Op::FloatConvert, ir::Type::F64, value);
  if (to.is_half()) value = round_to(value, kF32, Rounding::Odd);
  const Value nearest = to == kF16
                            ? convert(Op::BitsOfHalf, ir::Type::I32, convert(Op::FloatConvert, ir::Type::F16, value))
                        : to == kBF16 ? nearest_brain_float(*this, value)
                                      : convert(Op::FloatConvert, ir::Type::F32, value);
  if (rounding == Rounding::Nearest) return nearest;
  const Value back = to.is_half() ? widen(nearest, to) : convert(Op::FloatConvert, ir::Type::F64, nearest);
  const Value is_too_high = compare(Op::FloatLess, value, back);
  return redirect(nearest, to, is_too_high, compare(Op::FloatLess, back, value), rounding);
}

// `nearest` is the sum rounded to nearest. Its error is found exactly by Knuth's two-sum.
Value Emitter::rounded_sum(Value left, Value right, Value nearest, Rounding rounding) {
  const Value of_right = binary(Op::FloatSubtract, nearest, left);
  const Value of_left = binary(Op::FloatSubtract, nearest, of_right);
  const Value left_error = binary(Op::FloatSubtract, left, of_left);
  const Value error = binary(Op::FloatAdd, left_error, binary(Op::FloatSubtract, right, of_right));
  const Value is_too_high = compare(Op::FloatLess, error, 0);
  const Value is_too_low = compare(Op::FloatLess, real(type_of(error), 0), error);
  return redirect(nearest, real_type(type_of(nearest)), is_too_high, is_too_low, rounding);
}

Value Emitter::integer_to_real(Value value, DataType from, DataType to, Rounding rounding) {
  const Op op = from.is_signed() ? Op::SignedToFloat : Op::UnsignedToFloat;
  if (rounding == Rounding::Nearest && !to.is_half()) return convert(op, to.held_as(), value);
  // Every integer that is finite as a half is exact as a float.
  if (from.bits <= 16 || to == kF16) return round_to(convert(op, ir::Type::F32, value), to, rounding);
  if (from.bits == 32) return round_to(convert(op, ir::Type::F64, value), to, rounding);
  const Value high = binary(Op::FloatMultiply, convert(op, ir::Type::F64, word(value, 1)), f64(0x1p32));
  const Value low = convert(Op::UnsignedToFloat, ir::Type::F64, resize(value, kU32));
  const Value sum = rounded_sum(high, low, binary(Op::FloatAdd, high, low), to == kF64 ? rounding : Rounding::Odd);
  return round_to(sum, to, rounding);
}

}  // namespace wavecc::ptx
