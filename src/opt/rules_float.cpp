// The simplifier's rules for floats. None changes a result, a NaN's payload aside, unless fast math was asked for.
#include <cmath>

#include "opt/constant_folding.h"
#include "opt/simplifier.h"

namespace wavecc::opt {
namespace {

bool is_normal(Type type, double number) {
  return type == Type::F32 ? std::isnormal(static_cast<float>(number)) : std::isnormal(number);
}

}  // namespace

Value Simplifier::simplify_float_arithmetic(const Node& n) {
  const Node left = node(n.a);
  auto is_number = [&](Value value, double number) { return is(value, bits_of_float(n.type, number)); };
  // Where denormals flush, even multiplying by one does something.
  const bool keeps_operand = n.type != Type::F32 || !module_.flush_f32_denormals;
  switch (n.op) {
    case Op::FloatNegate:
      return left.op == Op::FloatNegate ? left.a : Value{};
    case Op::FloatAbsolute:
      return left.op == Op::FloatNegate || left.op == Op::FloatAbsolute ? make(n.op, n.type, {left.a}) : Value{};
    case Op::FloatAdd:
      return keeps_operand && is_number(n.b, -0.0) ? n.a : Value{};
    case Op::FloatSubtract:
      return keeps_operand && is_number(n.b, 0.0) ? n.a : Value{};
    case Op::FloatMultiply:
      if (keeps_operand && is_number(n.b, 1.0)) return n.a;
      return keeps_operand && is_number(n.b, -1.0) ? make(Op::FloatNegate, n.type, {n.a}) : Value{};
    case Op::FusedMultiplyAdd:
      return is_number(n.b, 1.0) ? make(Op::FloatAdd, n.a, n.c) : Value{};
    case Op::FloatDivide: {
      if (!bits_of(n.b)) return {};
      const double divisor = float_of_bits(n.type, *bits_of(n.b));
      int exponent = 0;
      const bool is_exact = std::abs(std::frexp(divisor, &exponent)) == 0.5;
      if (!is_normal(n.type, divisor) || !is_normal(n.type, 1 / divisor) || !(is_exact || (n.flags & kApproximate)))
        return {};
      return make(Op::FloatMultiply, n.a, bits_of_float(n.type, 1 / divisor), n.flags);
    }
    default:
      return {};
  }
}

// The float that has exactly this double's value, if one is at hand.
Value Simplifier::as_single(Value value) {
  const Node n = node(value);
  if (module_.flush_f32_denormals || n.type != Type::F64) return {};
  if (n.op == Op::FloatConvert) return n.a;
  if (n.op != Op::Constant) return {};
  const uint64_t single = bits_of_float(Type::F32, float_of_bits(n.type, n.immediate));
  return float_of_bits(Type::F32, single) == float_of_bits(n.type, n.immediate) ? constant(Type::F32, single) : Value{};
}

Value Simplifier::simplify_float_conversion(const Node& n) {
  const Node source = node(n.a);
  if (const Value condition = extended_boolean(n.a))
    return make(Op::Select, n.type, {condition, constant(n.type, bits_of_float(n.type, 1)), constant(n.type, 0)});
  if (source.type == Type::I64) {
    const Facts facts = facts_[n.a];
    if (facts.fits_unsigned(32)) return make(Op::UnsignedToFloat, n.type, {make_low_word(n.a)});
    return n.op == Op::SignedToFloat && facts.fits_signed(32) ? make(n.op, n.type, {make_low_word(n.a)}) : Value{};
  }
  if (n.type == Type::F16) return narrow_to_half(source);
  if (n.op != Op::FloatConvert || n.type != Type::F32) return {};
  if (const Value single = as_single(n.a)) return single;
  // A double holds over twice a float's digits, so for these operations rounding twice is the same as rounding once.
  const bool is_binary = source.op >= Op::FloatAdd && source.op <= Op::FloatDivide;
  const bool is_unary = source.op >= Op::SquareRoot && source.op <= Op::RoundToEven && !source.b;
  const Value left = is_binary || is_unary ? as_single(source.a) : Value{};
  if (left && is_unary) return make(source.op, n.type, {left});
  const Value right = left ? as_single(source.b) : Value{};
  return right ? make(source.op, left, right) : Value{};
}

Value Simplifier::simplify_float_comparison(const Node& n) {
  const Value left = as_single(n.a);
  const Value right = left ? as_single(n.b) : Value{};
  return right ? make(n.op, left, right) : Value{};
}

}  // namespace wavecc::opt
