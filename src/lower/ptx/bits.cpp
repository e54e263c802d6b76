// PTX's logic, shifts and bit fields. Unlike the IR's, its shifts clamp their counts.
#include <cstdint>
#include <span>
#include <string_view>

#include "lower/ptx/instruction.h"
#include "lower/ptx/translator.h"

namespace wavecc::lower::ptx {
namespace {

using ir::Op;
using ir::Value;

DataType take_bit_type(Instruction& in) {
  const DataType type = in.take_type();
  if (type.is_float() || (type.is_predicate() && in.opcode() != "and" && in.opcode() != "or" && in.opcode() != "xor" &&
                          in.opcode() != "not")) {
    in.fail_unsupported();
  }
  return type;
}

unsigned width_of(Emitter& ir, Value value) { return 32 * ir::word_count(ir.type_of(value)); }

Value low_mask(Emitter& ir, ir::Type type, Value count) {
  return ir.bitwise_not(ir.clamped_shift(Op::ShiftLeft, ir.constant(type, UINT64_MAX), count));
}

// The bits of `ones` where the mask is set, and elsewhere those of `zeros`.
Value blend(Emitter& ir, Value mask, Value ones, Value zeros) {
  return ir.binary(Op::Xor, zeros, ir.binary(Op::And, mask, ir.binary(Op::Xor, ones, zeros)));
}

template <Op Operation>
void logic(Instruction& in) {
  const DataType type = take_bit_type(in);
  const Value left = in.read(1, type);
  in.write(in.ir().binary(Operation, left, in.read(2, type)), type);
}

void complement(Instruction& in) {
  const DataType type = take_bit_type(in);
  in.write(in.ir().bitwise_not(in.read(1, type)), type);
}

void logical_not(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = take_bit_type(in);
  const Value is_zero = ir.compare(Op::Equal, in.read(1, type), 0);
  in.write(resize(ir, ir.convert(Op::ZeroExtend, ir::Type::I32, is_zero), type, false), type);
}

// Splits a truth table on its first input: f = f0 ^ (input & (f0 ^ f1)).
Value truth_function(Emitter& ir, unsigned table, std::span<const Value> inputs) {
  if (inputs.empty() || table == 0) return ir.i32(table != 0 ? UINT32_MAX : 0);
  const unsigned half = 1U << (inputs.size() - 1);
  const unsigned when_clear = table & ((1U << half) - 1);
  const Value base = truth_function(ir, when_clear, inputs.subspan(1));
  return ir.binary(Op::Xor, base,
                   ir.binary(Op::And, inputs[0], truth_function(ir, when_clear ^ table >> half, inputs.subspan(1))));
}

void three_input_logic(Instruction& in) {
  if (!in.take("b32")) in.fail_unsupported();
  const Value inputs[] = {in.read(1, kU32), in.read(2, kU32), in.read(3, kU32)};
  in.write(truth_function(in.ir(), in.read_constant(4) & 0xff, inputs), kU32);
}

void plain_shift(Instruction& in) {
  const DataType type = take_bit_type(in);
  const Op op = in.opcode() == "shl" ? Op::ShiftLeft
                : type.is_signed()   ? Op::ShiftRightArithmetic
                                     : Op::ShiftRightLogical;
  const Value value = in.read(1, type);
  in.write(in.ir().clamped_shift(op, value, in.read(2, kU32)), type);
}

Value read_count(Instruction& in, size_t index) {
  const Value count = in.read(index, kU32);
  return in.take_any({"wrap", "clamp"}) == "wrap" ? in.ir().binary(Op::And, count, 31)
                                                  : in.ir().binary(Op::UnsignedMinimum, count, 32);
}

void funnel_shift(Instruction& in) {
  Emitter& ir = in.ir();
  in.take("b32");
  const Value low = in.read(1, kU32);
  const Value high = in.read(2, kU32);
  Value count = read_count(in, 3);
  if (in.take_any({"l", "r"}) == "l") count = ir.binary(Op::Subtract, ir.i32(32), count);
  const Value shifted = ir.emit(Op::FunnelShiftRight, ir::Type::I32, {high, low, count});
  in.write(ir.select(ir.compare(Op::Equal, count, 32), high, shifted), kU32);
}

Value word(Emitter& ir, Value value, unsigned index) { return ir.emit(Op::Extract, ir::Type::I32, {value}, index); }

void count_ones(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = take_bit_type(in);
  const Value value = in.read(1, type);
  const Value low = ir.unary(Op::PopulationCount, resize(ir, value, kU32, false));
  in.write(type.bits == 64 ? ir.binary(Op::Add, low, ir.unary(Op::PopulationCount, word(ir, value, 1))) : low, kU32);
}

void count_leading_zeros(Instruction& in) { in.write(in.ir().leading_zeros(in.read(1, take_bit_type(in))), kU32); }

void find_leading_bit(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = take_bit_type(in);
  Value value = in.read(1, type);
  const unsigned last = width_of(ir, value) - 1;
  if (type.is_signed()) value = ir.binary(Op::Xor, value, ir.binary(Op::ShiftRightArithmetic, value, last));
  const Value zeros = ir.leading_zeros(value);
  if (!in.take("shiftamt")) return in.write(ir.binary(Op::Subtract, ir.i32(last), zeros), kU32);
  in.write(ir.select(ir.compare(Op::Equal, value, 0), ir.i32(UINT32_MAX), zeros), kU32);
}

void reverse(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = take_bit_type(in);
  const Value value = in.read(1, type);
  const Value low = ir.unary(Op::ReverseBits, resize(ir, value, kU32, false));
  if (type.bits != 64) return in.write(low, type);
  in.write(ir.emit(Op::Concatenate, ir::Type::I64, {ir.unary(Op::ReverseBits, word(ir, value, 1)), low}), type);
}

void extract_field(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = take_bit_type(in);
  const Value value = in.read(1, type);
  const Value position = in.read(2, kU32.with_bits(8));
  const Value length = in.read(3, kU32.with_bits(8));
  if (!type.is_signed()) {
    const Value shifted = ir.clamped_shift(Op::ShiftRightLogical, value, position);
    return in.write(ir.binary(Op::And, shifted, low_mask(ir, ir.type_of(value), length)), type);
  }
  const unsigned width = width_of(ir, value);
  const Value spare = ir.binary(Op::Subtract, ir.i32(width), ir.binary(Op::UnsignedMinimum, length, width));
  const Value at_top =
      ir.clamped_shift(Op::ShiftLeft, ir.clamped_shift(Op::ShiftRightArithmetic, value, position), spare);
  in.write(ir.binary(Op::ShiftRightArithmetic, at_top, spare), type);
}

void insert_field(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = take_bit_type(in);
  const Value position = in.read(3, kU32.with_bits(8));
  const Value field = ir.binary(Op::ShiftLeft, in.read(1, type), position);
  const Value mask =
      ir.clamped_shift(Op::ShiftLeft, low_mask(ir, ir.type_of(field), in.read(4, kU32.with_bits(8))), position);
  in.write(blend(ir, mask, field, in.read(2, type)), type);
}

void permute_bytes(Instruction& in) {
  Emitter& ir = in.ir();
  in.take("b32");
  const Value bytes = ir.emit(Op::Concatenate, ir::Type::I64, {in.read(1, kU32), in.read(2, kU32)});
  const Value selectors = in.read(3, kU32);
  Value result = ir.i32(0);
  for (unsigned index = 0; index < 4; ++index) {
    const Value selector = ir.binary(Op::ShiftRightLogical, selectors, 4 * index);
    const Value position = ir.binary(Op::ShiftLeft, ir.binary(Op::And, selector, 7), 3);
    const Value byte = resize(ir, ir.binary(Op::ShiftRightLogical, bytes, position), kS32.with_bits(8), false);
    const Value sign = ir.binary(Op::ShiftRightArithmetic, byte, 31);
    const Value chosen = ir.select(ir.compare(Op::NotEqual, ir.binary(Op::And, selector, 8), 0), sign, byte);
    result = ir.binary(Op::Or, result, ir.binary(Op::ShiftLeft, ir.binary(Op::And, chosen, 0xff), 8 * index));
  }
  in.write(result, kU32);
}

constexpr Rule kRules[] = {
    {"and", logic<Op::And>}, {"or", logic<Op::Or>},       {"xor", logic<Op::Xor>},      {"not", complement},
    {"cnot", logical_not},   {"lop3", three_input_logic}, {"shl", plain_shift},         {"shr", plain_shift},
    {"shf", funnel_shift},   {"popc", count_ones},        {"clz", count_leading_zeros}, {"bfind", find_leading_bit},
    {"brev", reverse},       {"bfe", extract_field},      {"bfi", insert_field},        {"prmt", permute_bytes},
};

}  // namespace

std::span<const Rule> bit_rules() { return kRules; }

}  // namespace wavecc::lower::ptx
