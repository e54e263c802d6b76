#include "ptx/emitter.h"

#include "ir/queries.h"

namespace wavecc::ptx {

using ir::Op;
using ir::Value;

Value Emitter::call_routine(std::string_view name, ir::Type result, std::span<const Value> arguments) {
  return call(result, function_address(surroundings_.routine(name)), arguments);
}

Value Emitter::resize(Value value, DataType to) {
  const bool is_long = type_of(value) == ir::Type::I64;
  if (to.bits == 64)
    return is_long ? value : convert(to.is_signed() ? Op::SignExtend : Op::ZeroExtend, ir::Type::I64, value);
  if (is_long) value = convert(Op::Truncate, ir::Type::I32, value);
  if (to.bits == 32) return value;
  return to.is_signed() ? emit(Op::SignExtendBits, ir::Type::I32, {value}, to.bits)
                        : binary(Op::And, value, ir::low_bits(to.bits));
}

Value Emitter::element(Value packed, unsigned index, DataType narrow) {
  return resize(index == 0 ? packed : binary(Op::ShiftRightLogical, packed, index * narrow.bits), narrow);
}

Value Emitter::placed(Value part, unsigned index, unsigned bits) {
  const Value low = resize(part, kU32.with_bits(bits));
  return index == 0 ? low : binary(Op::ShiftLeft, low, index * bits);
}

Value Emitter::pack(std::span<const Value> parts, unsigned bits) {
  if (parts.size() * bits > 32) {
    const size_t half = parts.size() / 2;
    return emit(Op::Concatenate, ir::Type::I64, {pack(parts.first(half), bits), pack(parts.subspan(half), bits)});
  }
  Value whole = placed(parts[0], 0, bits);
  for (size_t index = 1; index < parts.size(); ++index)
    whole = binary(Op::Or, whole, placed(parts[index], index, bits));
  return whole;
}

Value Emitter::clamped_shift(Op op, Value value, Value count) {
  const unsigned width = ir::bit_count(type_of(value));
  if (ir::constant_bits(function(), count).value_or(width) < width) return binary(op, value, count);
  if (op == Op::ShiftRightArithmetic) return binary(op, value, binary(Op::UnsignedMinimum, count, width - 1));
  const Value shifted = binary(op, value, count);
  return select(compare(Op::UnsignedLess, count, width), shifted, constant(type_of(value), 0));
}

Value Emitter::leading_zeros(Value value) {
  if (type_of(value) == ir::Type::I32) return unary(Op::LeadingZeros, value);
  const Value high = word(value, 1);
  const Value in_low = binary(Op::Add, unary(Op::LeadingZeros, resize(value, kU32)), 32);
  const Value in_high = unary(Op::LeadingZeros, high);
  return select(compare(Op::Equal, high, 0), in_low, in_high);
}

Value Emitter::clamp_to(Value value, DataType type) {
  const uint64_t greatest = ir::low_bits(type.bits - (type.is_signed() ? 1 : 0));
  return binary(Op::SignedMinimum, binary(Op::SignedMaximum, value, type.is_signed() ? ~greatest : 0), greatest);
}

Value Emitter::generic_pointer(Value address, ir::AddressSpace space) {
  if (type_of(address) == ir::Type::Ptr) return address;
  const Value aperture = emit(Op::Aperture, ir::Type::I32, {}, static_cast<uint64_t>(space));
  return emit(Op::Concatenate, ir::Type::Ptr, {address, aperture});
}

Value Emitter::offset_by(Value address, int64_t bytes) {
  if (type_of(address) == ir::Type::Ptr) return pointer_add(address, bytes);
  return bytes == 0 ? address : binary(Op::Add, address, bytes);
}

}  // namespace wavecc::ptx
