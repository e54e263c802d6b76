// PTX's floating arithmetic, rounding to nearest. Halves are computed as floats, which rounds them correctly.
#include <cstdint>
#include <functional>
#include <numbers>
#include <span>

#include "isa/opcode.h"
#include "lower/ptx/instruction.h"
#include "lower/ptx/translator.h"

namespace wavecc::lower::ptx {
namespace {

using ir::Op;
using ir::Value;
using Operands = std::span<const Value>;

Value machine(Emitter& ir, isa::Op op, Value operand) {
  return ir.emit(Op::Machine, ir.type_of(operand), {operand}, static_cast<uint64_t>(op));
}

Value with_sign_of(Emitter& ir, Value magnitude, Value sign) {
  const ir::Type type = ir.type_of(magnitude);
  const ir::Type bits = type == ir::Type::F64 ? ir::Type::I64 : ir::Type::I32;
  const Value is_negative = ir.compare(Op::SignedLess, ir.convert(Op::Bitcast, bits, sign), 0);
  const Value positive = ir.unary(Op::FloatAbsolute, magnitude);
  return ir.select(is_negative, ir.unary(Op::FloatNegate, positive), positive);
}

// Applies `compute` to the source operands, or to each of their halves in turn.
void elementwise(Instruction& in, size_t arity, const std::function<Value(Operands)>& compute) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  const bool flushes = !type.is_half() && in.take("ftz");
  const bool saturates = in.take("sat");
  if (type.kind != DataType::Kind::Float) in.fail_unsupported();
  in.take("rn");
  Value packed = ir.i32(0);
  for (unsigned lane = 0; lane < (type.is_pair ? 2U : 1U); ++lane) {
    SmallVector<Value, 3> operands;
    for (size_t index = 1; index <= arity; ++index) {
      Value operand = in.read(index, type);
      if (type.is_half()) operand = ir.half_to_float(ir.binary(Op::ShiftRightLogical, operand, 16 * lane));
      // A float cannot hold a product of halves and an addend without rounding.
      if (type.is_half() && arity == 3) operand = ir.convert(Op::FloatConvert, ir::Type::F64, operand);
      operands.push_back(flushes ? flush_denormal(ir, operand) : operand);
    }
    Value result = compute(operands);
    if (flushes) result = flush_denormal(ir, result);
    if (saturates) result = saturate(ir, result);
    if (!type.is_half()) return in.write(result, type);
    packed = ir.binary(Op::Or, packed, ir.binary(Op::ShiftLeft, ir.to_half(result), 16 * lane));
  }
  in.write(packed, type);
}

// The hardware's double approximations are worse than PTX allows.
uint8_t accuracy(Instruction& in, bool is_approximate, Value operand) {
  return is_approximate && in.ir().type_of(operand) == ir::Type::F32 ? ir::kApproximate : 0;
}

template <Op Operation>
void direct(Instruction& in) {
  const bool is_approximate =
      (Operation == Op::FloatDivide || Operation == Op::SquareRoot) && !in.take_any({"approx", "full"}).empty();
  elementwise(in, ir::info(Operation).operand_count, [&](Operands x) {
    return in.ir().insert({.op = Operation,
                           .type = in.ir().type_of(x[0]),
                           .flags = accuracy(in, is_approximate, x[0]),
                           .operands = SmallVector<Value, 3>(x)});
  });
}

Value one_like(Emitter& ir, Value value) { return ir.type_of(value) == ir::Type::F64 ? ir.f64(1) : ir.f32(1); }

void reciprocal(Instruction& in) {
  const bool is_approximate = in.take("approx");
  elementwise(in, 1, [&](Operands x) {
    return in.ir().binary(Op::FloatDivide, one_like(in.ir(), x[0]), x[0], accuracy(in, is_approximate, x[0]));
  });
}

void copy_sign(Instruction& in) {
  elementwise(in, 2, [&](Operands x) { return with_sign_of(in.ir(), x[1], x[0]); });
}

Value is_denormal_or_less(Emitter& ir, Value x) { return ir.compare(Op::FloatLess, x, ir.f32(0x1p-126F)); }

// The hardware's transcendental instructions flush denormals, so those are scaled out of the way.
Value scaled_if(Emitter& ir, Value condition, Value x, float scale) {
  return ir.binary(Op::FloatMultiply, x, ir.select(condition, ir.f32(scale), ir.f32(1)));
}

Value lowered_if(Emitter& ir, Value condition, Value x, float amount) {
  return ir.binary(Op::FloatSubtract, x, ir.select(condition, ir.f32(amount), ir.f32(0)));
}

Value power_of_two(Emitter& ir, Value x) {
  const Value is_tiny = ir.compare(Op::FloatLess, x, ir.f32(-126));
  return scaled_if(ir, is_tiny, machine(ir, isa::Op::v_exp_f32, lowered_if(ir, is_tiny, x, -64)), 0x1p-64F);
}

Value logarithm(Emitter& ir, Value x) {
  const Value is_tiny = is_denormal_or_less(ir, x);
  return lowered_if(ir, is_tiny, machine(ir, isa::Op::v_log_f32, scaled_if(ir, is_tiny, x, 0x1p32F)), 32);
}

Value reciprocal_root(Emitter& ir, Value x) {
  if (ir.type_of(x) == ir::Type::F64) return ir.binary(Op::FloatDivide, ir.f64(1), ir.unary(Op::SquareRoot, x));
  const Value is_tiny = is_denormal_or_less(ir, x);
  return scaled_if(ir, is_tiny, machine(ir, isa::Op::v_rsq_f32, scaled_if(ir, is_tiny, x, 0x1p32F)), 0x1p16F);
}

template <isa::Op Function>
Value of_turns(Emitter& ir, Value radians) {
  const Value turns = ir.binary(Op::FloatMultiply, radians, ir.f32(std::numbers::inv_pi_v<float> / 2));
  return machine(ir, Function, ir.binary(Op::FloatSubtract, turns, ir.unary(Op::RoundToEven, turns)));
}

// 1 - 2 / (e^2x + 1), or near zero, where that cancels, x itself.
Value hyperbolic_tangent(Emitter& ir, Value x) {
  const Value magnitude = ir.unary(Op::FloatAbsolute, x);
  const Value exponent = ir.binary(Op::FloatMultiply, magnitude, ir.f32(2 * std::numbers::log2e_v<float>));
  const Value sum = ir.binary(Op::FloatAdd, machine(ir, isa::Op::v_exp_f32, exponent), ir.f32(1));
  const Value far =
      ir.emit(Op::FusedMultiplyAdd, ir::Type::F32, {machine(ir, isa::Op::v_rcp_f32, sum), ir.f32(-2), ir.f32(1)});
  const Value signed_far = with_sign_of(ir, far, x);
  return ir.select(ir.compare(Op::FloatLess, magnitude, ir.f32(0x1p-6F)), x, signed_far);
}

template <Value (*Function)(Emitter&, Value)>
void approximate(Instruction& in) {
  if (!in.take("approx")) in.fail("needs .approx");
  elementwise(in, 1, [&](Operands x) {
    if (in.ir().type_of(x[0]) == ir::Type::F64 && in.opcode() != "rsqrt") in.fail_unsupported();
    return Function(in.ir(), x[0]);
  });
}

constexpr Rule kRules[] = {
    {"add", direct<Op::FloatAdd>},
    {"sub", direct<Op::FloatSubtract>},
    {"mul", direct<Op::FloatMultiply>},
    {"fma", direct<Op::FusedMultiplyAdd>},
    {"mad", direct<Op::FusedMultiplyAdd>},
    {"div", direct<Op::FloatDivide>},
    {"sqrt", direct<Op::SquareRoot>},
    {"abs", direct<Op::FloatAbsolute>},
    {"neg", direct<Op::FloatNegate>},
    {"min", direct<Op::FloatMinimum>},
    {"max", direct<Op::FloatMaximum>},
    {"rcp", reciprocal},
    {"copysign", copy_sign},
    {"ex2", approximate<power_of_two>},
    {"lg2", approximate<logarithm>},
    {"rsqrt", approximate<reciprocal_root>},
    {"sin", approximate<of_turns<isa::Op::v_sin_f32>>},
    {"cos", approximate<of_turns<isa::Op::v_cos_f32>>},
    {"tanh", approximate<hyperbolic_tangent>},
};

}  // namespace

Value flush_denormal(Emitter& ir, Value value) {
  if (ir.type_of(value) != ir::Type::F32) return value;
  const Value zero = ir.convert(Op::Bitcast, ir::Type::F32,
                                ir.binary(Op::And, ir.convert(Op::Bitcast, ir::Type::I32, value), 1U << 31));
  return ir.select(is_denormal_or_less(ir, ir.unary(Op::FloatAbsolute, value)), zero, value);
}

Value saturate(Emitter& ir, Value value) {
  return ir.binary(Op::FloatMinimum, ir.binary(Op::FloatMaximum, value, 0), one_like(ir, value));
}

std::span<const Rule> floating_rules() { return kRules; }

}  // namespace wavecc::lower::ptx
