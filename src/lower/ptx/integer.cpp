// PTX's integer arithmetic, with its carry chains, dot products and video instructions.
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

DataType take_integer_type(Instruction& in) {
  const DataType type = in.take_type();
  if (type.is_float() || type.is_predicate()) in.fail_unsupported();
  return type;
}

Value widen(Emitter& ir, Value value, DataType type) { return resize(ir, value, kU64, type.is_signed()); }

Value clamp(Emitter& ir, Value value, int64_t low, int64_t high) {
  return ir.binary(Op::SignedMinimum, ir.binary(Op::SignedMaximum, value, low), high);
}

// The last step of add, sub and mad, and of their forms that end in "c" and so take a carry in.
void write_sum(Instruction& in, Op op, Value left, Value right, DataType type) {
  Emitter& ir = in.ir();
  if (type.is_signed() && type.bits == 32 && in.take("sat")) {
    const Value first = widen(ir, left, type);
    const Value exact = ir.binary(op, first, widen(ir, right, type));
    return in.write(resize(ir, clamp(ir, exact, INT32_MIN, INT32_MAX), type, true), type);
  }
  const bool sets_carry = type.bits >= 32 && in.take("cc");
  const auto carries = [&](Value before, Value after) {
    return op == Op::Add ? ir.compare(Op::UnsignedLess, after, before) : ir.compare(Op::UnsignedLess, before, after);
  };
  Value result = ir.binary(op, left, right);
  Value carry = sets_carry ? carries(left, result) : Value{};
  if (in.opcode().ends_with('c')) {
    const Value partial = result;
    result =
        ir.binary(op, partial, resize(ir, ir.convert(Op::ZeroExtend, ir::Type::I32, in.read_carry()), type, false));
    if (sets_carry) carry = ir.binary(Op::Or, carry, carries(partial, result));
  }
  if (sets_carry) in.write_carry(carry);
  in.write(result, type);
}

void add_or_subtract(Instruction& in) {
  const DataType type = take_integer_type(in);
  const Value left = in.read(1, type);
  write_sum(in, in.opcode().starts_with("add") ? Op::Add : Op::Subtract, left, in.read(2, type), type);
}

void multiply(Instruction& in) {
  Emitter& ir = in.ir();
  DataType type = take_integer_type(in);
  const bool is_24_bit = in.opcode().ends_with("24");
  const DataType factor = is_24_bit ? type.with_bits(24) : type;
  const Value left = in.read(1, factor);
  const Value right = in.read(2, factor);
  const std::string_view part = in.take_any({"lo", "hi", "wide"});
  if (part.empty() || (part == "wide" && type.bits == 64)) in.fail("needs .lo, .hi or .wide, as its type allows");
  Value product;
  if (part == "hi" && factor.bits >= 32) {
    product = ir.binary(type.is_signed() ? Op::SignedMultiplyHigh : Op::UnsignedMultiplyHigh, left, right);
  } else if (part == "lo") {
    product = ir.binary(Op::Multiply, left, right);
  } else {
    const Value first = widen(ir, left, type);
    product = ir.binary(Op::Multiply, first, widen(ir, right, type));
    if (part == "hi") product = ir.binary(Op::ShiftRightLogical, product, 16);
    if (part == "wide") type.bits *= 2;
    product = resize(ir, product, type, false);
  }
  in.opcode().starts_with("mad") ? write_sum(in, Op::Add, product, in.read(3, type), type) : in.write(product, type);
}

template <Op Signed, Op Unsigned>
void by_signedness(Instruction& in) {
  const DataType type = take_integer_type(in);
  const Value left = in.read(1, type);
  in.write(in.ir().binary(type.is_signed() ? Signed : Unsigned, left, in.read(2, type)), type);
}

void negate_or_absolute(Instruction& in) {
  const DataType type = take_integer_type(in);
  const Value value = in.read(1, type);
  const Value negated = in.ir().negate(value);
  in.write(in.opcode() == "neg" ? negated : in.ir().binary(Op::SignedMaximum, value, negated), type);
}

Value distance(Emitter& ir, Value left, Value right, bool is_signed) {
  const Value larger = ir.binary(is_signed ? Op::SignedMaximum : Op::UnsignedMaximum, left, right);
  return ir.binary(Op::Subtract, larger, ir.binary(is_signed ? Op::SignedMinimum : Op::UnsignedMinimum, left, right));
}

void sum_of_distance(Instruction& in) {
  const DataType type = take_integer_type(in);
  const Value left = in.read(1, type);
  const Value difference = distance(in.ir(), left, in.read(2, type), type.is_signed());
  in.write(in.ir().binary(Op::Add, difference, in.read(3, type)), type);
}

// Element `index` of a word that packs several of the narrow type.
Value element(Emitter& ir, Value word, unsigned index, DataType narrow) {
  return resize(ir, ir.binary(Op::ShiftRightLogical, word, index * narrow.bits), narrow, false);
}

void dot_product(Instruction& in) {
  Emitter& ir = in.ir();
  const unsigned count = in.opcode() == "dp4a" ? 4 : 2;
  const unsigned first_byte = count == 2 && in.take_any({"lo", "hi"}) == "hi" ? 2 : 0;
  const DataType left_type = take_integer_type(in).with_bits(32 / count);
  const DataType right_type = take_integer_type(in).with_bits(8);
  const Value left = in.read(1, kU32);
  const Value right = in.read(2, kU32);
  Value sum = in.read(3, kU32);
  for (unsigned index = 0; index < count; ++index) {
    const Value factor = element(ir, left, index, left_type);
    sum = ir.binary(Op::Add, sum, ir.binary(Op::Multiply, factor, element(ir, right, first_byte + index, right_type)));
  }
  in.write(sum, kU32);
}

// The operands are wide enough that nothing overflows.
Value video_operation(Instruction& in, std::string_view name, Value left, Value right) {
  Emitter& ir = in.ir();
  if (name == "vabsdiff") return distance(ir, left, right, true);
  if (name == "vadd" || name == "vsub") return ir.binary(name == "vadd" ? Op::Add : Op::Subtract, left, right);
  if (name == "vmin" || name == "vmax")
    return ir.binary(name == "vmin" ? Op::SignedMinimum : Op::SignedMaximum, left, right);
  const Value count = resize(ir, right, kU32, false);
  const Value limited = in.take_any({"clamp", "wrap"}) == "wrap" ? ir.binary(Op::And, count, 31)
                                                                 : ir.binary(Op::UnsignedMinimum, count, 32);
  return ir.binary(name == "vshl" ? Op::ShiftLeft : Op::ShiftRightArithmetic, left, limited);
}

Value clamp_to(Emitter& ir, Value value, DataType type) {
  const int64_t limit = int64_t{1} << (type.bits - (type.is_signed() ? 1 : 0));
  return clamp(ir, value, type.is_signed() ? -limit : 0, limit - 1);
}

Value read_selected(Instruction& in, size_t index, DataType type) {
  Operand source = in.operand(index);
  const std::string_view selector = std::exchange(source.selector, {});
  const Value word = in.read(source, type);
  if (selector.empty()) return widen(in.ir(), word, type);
  const DataType part = type.with_bits(selector[0] == 'b' ? 8 : 16);
  const auto position = static_cast<unsigned>(selector.back() - '0');
  if (selector.size() != 2 || (selector[0] != 'b' && selector[0] != 'h') || position >= 32 / part.bits)
    in.fail_unsupported();
  return widen(in.ir(), element(in.ir(), word, position, part), type);
}

void scalar_video(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType result_type = take_integer_type(in);
  const Value left = read_selected(in, 1, take_integer_type(in));
  Value result = video_operation(in, in.opcode(), left, read_selected(in, 2, take_integer_type(in)));
  if (in.take("sat")) result = clamp_to(ir, result, result_type);
  if (const std::string_view then = in.take_any({"add", "min", "max"}); !then.empty()) {
    const Op op = then == "add" ? Op::Add : then == "min" ? Op::SignedMinimum : Op::SignedMaximum;
    result = ir.binary(op, result, widen(ir, in.read(3, result_type), result_type));
  }
  in.write(resize(ir, result, kU32, false), kU32);
}

void packed_video(Instruction& in) {
  Emitter& ir = in.ir();
  const std::string_view name = in.opcode().substr(0, in.opcode().size() - 1);
  const unsigned bits = in.opcode().ends_with('4') ? 8 : 16;
  const DataType result_type = take_integer_type(in).with_bits(bits);
  const DataType left_type = take_integer_type(in).with_bits(bits);
  const DataType right_type = take_integer_type(in).with_bits(bits);
  const bool accumulates = in.take("add");
  const bool saturates = in.take("sat");
  const Value left = in.read(1, kU32);
  const Value right = in.read(2, kU32);
  Value result = accumulates ? in.read(3, kU32) : ir.i32(0);
  for (unsigned index = 0; index < 32 / bits; ++index) {
    const Value first = element(ir, left, index, left_type);
    Value part = video_operation(in, name, first, element(ir, right, index, right_type));
    if (saturates) part = clamp_to(ir, part, result_type);
    if (!accumulates) part = ir.binary(Op::ShiftLeft, resize(ir, part, kU32.with_bits(bits), false), index * bits);
    result = ir.binary(Op::Add, result, part);
  }
  in.write(result, kU32);
}

constexpr Rule kRules[] = {
    {"add", add_or_subtract},
    {"addc", add_or_subtract},
    {"sub", add_or_subtract},
    {"subc", add_or_subtract},
    {"mul", multiply},
    {"mad", multiply},
    {"madc", multiply},
    {"mul24", multiply},
    {"mad24", multiply},
    {"div", by_signedness<Op::SignedDivide, Op::UnsignedDivide>},
    {"rem", by_signedness<Op::SignedRemainder, Op::UnsignedRemainder>},
    {"min", by_signedness<Op::SignedMinimum, Op::UnsignedMinimum>},
    {"max", by_signedness<Op::SignedMaximum, Op::UnsignedMaximum>},
    {"neg", negate_or_absolute},
    {"abs", negate_or_absolute},
    {"sad", sum_of_distance},
    {"dp4a", dot_product},
    {"dp2a", dot_product},
    {"vadd", scalar_video},
    {"vsub", scalar_video},
    {"vabsdiff", scalar_video},
    {"vmin", scalar_video},
    {"vmax", scalar_video},
    {"vshl", scalar_video},
    {"vshr", scalar_video},
    {"vadd2", packed_video},
    {"vsub2", packed_video},
    {"vabsdiff2", packed_video},
    {"vmin2", packed_video},
    {"vmax2", packed_video},
    {"vadd4", packed_video},
    {"vsub4", packed_video},
    {"vabsdiff4", packed_video},
    {"vmin4", packed_video},
    {"vmax4", packed_video},
};

}  // namespace

std::span<const Rule> integer_rules() { return kRules; }

}  // namespace wavecc::lower::ptx
