// PTX's moves, conversions, comparisons and selections.
#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "lower/ptx/instruction.h"
#include "lower/ptx/translator.h"

namespace wavecc::lower::ptx {
namespace {

using ir::Op;
using ir::Value;

DataType part_type(Instruction& in, const Operand& vector, DataType whole) {
  const size_t count = vector.elements.size();
  if (whole.kind != DataType::Kind::Bits || (count != 2 && count != 4) || whole.bits / count < 8) in.fail_unsupported();
  return kU32.with_bits(whole.bits / count);
}

void move(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  const Operand& target = in.operand(0);
  const Operand& source = in.operand(1);
  Value value = source.kind == Operand::Kind::Vector ? ir.constant(type.held_as(), 0) : in.read(source, type);
  for (size_t index = 0; source.kind == Operand::Kind::Vector && index < source.elements.size(); ++index) {
    const DataType part = part_type(in, source, type);
    const Value bits = resize(ir, in.read(source.elements[index], part), type, false);
    value = ir.binary(Op::Or, value, ir.binary(Op::ShiftLeft, bits, index * part.bits));
  }
  if (target.kind != Operand::Kind::Vector) return in.write(value, type);
  const DataType part = part_type(in, target, type);
  for (size_t index = 0; index < target.elements.size(); ++index) {
    in.write(target.elements[index],
             resize(ir, ir.binary(Op::ShiftRightLogical, value, index * part.bits), part, false), part);
  }
}

// Halves become floats.
Value read_number(Instruction& in, size_t index, DataType type, bool flushes) {
  Emitter& ir = in.ir();
  const Value value = in.read(index, type);
  if (type.is_pair || type.is_predicate()) in.fail_unsupported();
  if (!type.is_half()) return flushes ? flush_denormal(ir, value) : value;
  if (type.kind == DataType::Kind::Float) return ir.half_to_float(value);
  return ir.convert(Op::Bitcast, ir::Type::F32, ir.binary(Op::ShiftLeft, value, 16));
}

Value to_brain_float(Emitter& ir, Value single) {
  const Value bits = ir.convert(Op::Bitcast, ir::Type::I32, single);
  const Value is_odd = ir.binary(Op::And, ir.binary(Op::ShiftRightLogical, bits, 16), 1);
  const Value rounded =
      ir.binary(Op::ShiftRightLogical, ir.binary(Op::Add, ir.binary(Op::Add, bits, 0x7fff), is_odd), 16);
  return ir.select(ir.compare(Op::FloatEqual, single, single), rounded, ir.i32(0x7fff));
}

Value to_floating(Instruction& in, Value value, DataType to) {
  Emitter& ir = in.ir();
  if (!to.is_half())
    return ir.type_of(value) == to.held_as() ? value : ir.convert(Op::FloatConvert, to.held_as(), value);
  if (to.kind == DataType::Kind::Float) return ir.to_half(value);
  if (ir.type_of(value) != ir::Type::F32) in.fail_unsupported();
  return to_brain_float(ir, value);
}

// Limits an integer to the range of another integer type.
Value clamp(Emitter& ir, Value value, DataType from, DataType to) {
  const unsigned from_digits = from.bits - (from.is_signed() ? 1 : 0);
  const unsigned to_digits = to.bits - (to.is_signed() ? 1 : 0);
  if (from.is_signed() && (!to.is_signed() || to_digits < from_digits)) {
    value = ir.binary(Op::SignedMaximum, value, to.is_signed() ? UINT64_MAX << to_digits : 0);
  }
  if (to_digits >= from_digits) return value;
  return ir.binary(from.is_signed() ? Op::SignedMinimum : Op::UnsignedMinimum, value, (uint64_t{1} << to_digits) - 1);
}

void convert_from_integer(Instruction& in, DataType to, DataType from, bool saturates) {
  Emitter& ir = in.ir();
  const Value value = read_number(in, 1, from, false);
  if (!to.is_float())
    return in.write(resize(ir, saturates ? clamp(ir, value, from, to) : value, to, from.is_signed()), to);
  if (to.kind == DataType::Kind::BrainFloat || to.is_pair) in.fail_unsupported();
  const Value real = ir.convert(from.is_signed() ? Op::SignedToFloat : Op::UnsignedToFloat,
                                to.is_half() ? ir::Type::F32 : to.held_as(), value);
  in.write(to_floating(in, saturates ? saturate(ir, real) : real, to), to);
}

void convert(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType to = in.take_type();
  const DataType from = in.take_type();
  const bool saturates = in.take("sat");
  const bool flushes = in.take("ftz");
  in.take("rn");
  if (to.is_predicate()) in.fail_unsupported();
  if (!from.is_float()) return convert_from_integer(in, to, from, saturates);
  Value value = read_number(in, 1, from, flushes);
  if (const std::string_view mode = in.take_any({"rni", "rzi", "rmi", "rpi"}); !mode.empty()) {
    value = ir.unary(mode == "rni"   ? Op::RoundToEven
                     : mode == "rzi" ? Op::RoundToZero
                     : mode == "rmi" ? Op::Floor
                                     : Op::Ceiling,
                     value);
  }
  if (!to.is_float()) {
    const DataType whole = to.with_bits(std::max(to.bits, 32U));
    return in.write(
        clamp(ir, ir.convert(to.is_signed() ? Op::FloatToSigned : Op::FloatToUnsigned, whole.held_as(), value), whole,
              to),
        to);
  }
  if (saturates && to.is_pair) in.fail_unsupported();
  value = to_floating(in, saturates ? saturate(ir, value) : value, to);
  if (to.is_pair) {
    const Value high = ir.binary(Op::ShiftLeft, value, 16);
    value = ir.binary(Op::Or, high, to_floating(in, read_number(in, 2, from, flushes), to));
  }
  in.write(flushes ? flush_denormal(ir, value) : value, to);
}

Value compare_integers(Instruction& in, Value left, Value right, bool is_signed) {
  const std::string_view relation = in.take_any({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
  if (relation.empty()) in.fail("needs a comparison");
  if (relation == "eq" || relation == "ne")
    return in.ir().compare(relation == "eq" ? Op::Equal : Op::NotEqual, left, right);
  if (relation[0] == 'g' || relation[0] == 'h') std::swap(left, right);
  const bool allows_equal = relation[1] == 'e' || relation[1] == 's';
  if (is_signed) return in.ir().compare(allows_equal ? Op::SignedLessEqual : Op::SignedLess, left, right);
  return in.ir().compare(allows_equal ? Op::UnsignedLessEqual : Op::UnsignedLess, left, right);
}

// A relation that ends in "u" also holds if either side is a NaN.
Value compare_floats(Instruction& in, Value left, Value right) {
  Emitter& ir = in.ir();
  const std::string_view relation =
      in.take_any({"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"});
  if (relation.empty()) in.fail("needs a comparison");
  const Value is_left_number = ir.compare(Op::FloatEqual, left, left);
  const Value is_ordered = ir.binary(Op::And, is_left_number, ir.compare(Op::FloatEqual, right, right));
  if (relation == "num" || relation == "nan") return relation == "num" ? is_ordered : ir.bitwise_not(is_ordered);
  if (relation[0] == 'g') std::swap(left, right);
  const Op op = relation[0] == 'e'   ? Op::FloatEqual
                : relation[0] == 'n' ? Op::FloatNotEqual
                : relation[1] == 't' ? Op::FloatLess
                                     : Op::FloatLessEqual;
  const Value holds = ir.compare(op, left, right);
  if (relation.size() == 3) return ir.binary(Op::Or, holds, ir.bitwise_not(is_ordered));
  return op == Op::FloatNotEqual ? ir.binary(Op::And, holds, is_ordered) : holds;
}

// The result and its opposite, each combined with any third operand.
std::pair<Value, Value> compare(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  const bool flushes = !type.is_half() && in.take("ftz");
  const Value left = read_number(in, 1, type, flushes);
  const Value right = read_number(in, 2, type, flushes);
  const Value holds =
      type.is_float() ? compare_floats(in, left, right) : compare_integers(in, left, right, type.is_signed());
  const std::string_view logic = in.take_any({"and", "or", "xor"});
  if (logic.empty()) return {holds, ir.bitwise_not(holds)};
  const Op op = logic == "and" ? Op::And : logic == "or" ? Op::Or : Op::Xor;
  const Value other = in.read(3, kPredicate);
  return {ir.binary(op, holds, other), ir.binary(op, ir.bitwise_not(holds), other)};
}

void set_predicate(Instruction& in) {
  const auto [holds, fails] = compare(in);
  const Operand& target = in.operand(0);
  if (target.kind != Operand::Kind::Pair) return in.write(holds, kPredicate);
  in.write(target.elements[0], holds, kPredicate);
  in.write(target.elements[1], fails, kPredicate);
}

void set(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  if (type.bits != 32 || type.is_pair) in.fail_unsupported();
  const Value yes = type.is_float() ? ir.f32(1) : ir.i32(UINT32_MAX);
  in.write(ir.select(compare(in).first, yes, ir.constant(type.held_as(), 0)), type);
}

void select(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  const Value first = in.read(1, type);
  const Value second = in.read(2, type);
  if (in.opcode() == "selp") return in.write(ir.select(in.read(3, kPredicate), first, second), type);
  const DataType tested_type = in.take_type();
  const Value tested = read_number(in, 3, tested_type, in.take("ftz"));
  const Value zero = ir.constant(ir.type_of(tested), 0);
  in.write(ir.select(ir.compare(tested_type.is_float() ? Op::FloatLessEqual : Op::SignedLessEqual, zero, tested), first,
                     second),
           type);
}

constexpr Rule kRules[] = {{"mov", move}, {"cvt", convert}, {"setp", set_predicate},
                           {"set", set},  {"selp", select}, {"slct", select}};

}  // namespace

std::span<const Rule> conversion_rules() { return kRules; }

}  // namespace wavecc::lower::ptx
