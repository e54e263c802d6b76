// How objects of each type are held in values, and read from and written to memory.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "lower/emitter.h"
#include "sema/layout.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::lower {
namespace {

using ir::Op;
using ir::Value;

constexpr uint32_t kVectorBytes = 16;
constexpr uint64_t kMaxLocalBytes = uint64_t{1} << 30;

ir::Access access_to(Address address, const sema::Type* type, ir::Width width) {
  return {address.alignment, width, address.space, static_cast<uint8_t>(type->is_volatile() ? ir::kVolatile : 0)};
}

uint32_t low_bits(unsigned count) { return count >= 32 ? UINT32_MAX : (1U << count) - 1; }

unsigned value_bits(const sema::Field& field) { return std::min(*field.bit_width, field.type->integer_bits()); }

}  // namespace

bool is_wide(const sema::Type* type) {
  if (type->is_integer_or_enumeration()) return type->integer_bits() == 128;
  return type->is_member_pointer() && type->element->is_function();
}

ir::Type value_type(const sema::Type* type) {
  if (type->is_bool()) return ir::Type::I1;
  if (type->is_integer_or_enumeration()) return type->integer_bits() <= 32 ? ir::Type::I32 : ir::Type::I64;
  switch (type->kind) {
    case sema::TypeKind::Void:
      return ir::Type::Void;
    case sema::TypeKind::Half:
      return ir::Type::I32;
    case sema::TypeKind::Float:
      return ir::Type::F32;
    case sema::TypeKind::Double:
    case sema::TypeKind::LongDouble:  // as in nvcc's device code
      return ir::Type::F64;
    case sema::TypeKind::MemberPointer:
      return ir::Type::I64;
    default:
      return ir::Type::Ptr;
  }
}

ir::Width width_of(const sema::Type* type) {
  if (type->is(sema::TypeKind::Half)) return ir::Width::Unsigned16;
  if (!type->is_integer_or_enumeration() || type->integer_bits() >= 32) return ir::Width::Whole;
  if (type->integer_bits() == 16) return type->is_signed() ? ir::Width::Signed16 : ir::Width::Unsigned16;
  return type->is_signed() ? ir::Width::Signed8 : ir::Width::Unsigned8;
}

uint32_t common_alignment(uint32_t alignment, uint64_t offset) { return 1U << std::countr_zero(offset | alignment); }

uint32_t variable_alignment(sema::Unit& unit, const sema::Type* type, uint32_t requested) {
  const uint32_t for_vectors = type->is_array() ? common_alignment(kVectorBytes, sema::size_of(unit, type)) : 1;
  return std::max({sema::alignment_of(unit, type), requested, for_vectors});
}

Address Emitter::allocate(const sema::Type* type, uint32_t requested_alignment) {
  const uint64_t size = sema::size_of(unit_, type);
  if (size > kMaxLocalBytes) throw InputError(formatted("a local object of {} bytes is too large for a GPU", size));
  const uint32_t alignment = variable_alignment(unit_, type, requested_alignment);
  return {create_stack_slot(std::max<uint32_t>(size, 1), alignment), alignment};
}

Address Emitter::object_at(Value pointer, const sema::Type* type) {
  type = type->without_arrays();
  if (!type->is_class()) return {pointer, sema::alignment_of(unit_, type)};
  return {pointer, type->record->is_complete ? sema::layout_of(unit_, *type->record).non_virtual_alignment : 1};
}

Address Emitter::offset(Address address, uint64_t bytes) {
  return {pointer_add(address.pointer, static_cast<int64_t>(bytes)), common_alignment(address.alignment, bytes),
          address.space};
}

Address Emitter::member(Address object, const sema::Field& field) {
  if (!field.bit_width) return offset(object, sema::bit_offset_of(unit_, field) / 8);
  if (is_wide(field.type)) throw InputError("bit-fields of a 128-bit type are not supported in device code");
  object.bit_field = &field;
  return object;
}

Address Emitter::element(Address first, const sema::Type* type, Value index) {
  const uint64_t stride = sema::size_of(unit_, type);
  if (function()[index].op == Op::Constant) return offset(first, function()[index].immediate * stride);
  const Value bytes = stride == 1 ? index : binary(Op::Multiply, index, stride, ir::kNoSignedWrap);
  return {pointer_add(first.pointer, bytes), common_alignment(first.alignment, stride), first.space};
}

Scalar Emitter::read(Address address, const sema::Type* type) {
  if (type->is_null_pointer()) return {null_pointer()};
  if (address.bit_field != nullptr) return read_bit_field(address, type);
  const ir::Type held = type->is_bool() ? ir::Type::I32 : value_type(type);
  const Value low = load(held, address.pointer, access_to(address, type, width_of(type)));
  if (type->is_bool()) return {compare(Op::NotEqual, low, 0)};
  if (!is_wide(type)) return {low};
  const Address upper = offset(address, 8);
  return {low, load(held, upper.pointer, access_to(upper, type, ir::Width::Whole))};
}

void Emitter::write(Address address, const sema::Type* type, Scalar value) {
  const Value low = type->is_bool() ? convert(Op::ZeroExtend, ir::Type::I32, value.low) : value.low;
  if (address.bit_field != nullptr) return write_bit_field(address, type, low);
  store(address.pointer, low, access_to(address, type, width_of(type)));
  if (!is_wide(type)) return;
  const Address upper = offset(address, 8);
  store(upper.pointer, value.high, access_to(upper, type, ir::Width::Whole));
}

// A bit-field is accessed in aligned pieces that lie within its own bytes, since other threads may be writing the
// members around it.
struct Emitter::BitPiece {
  Address address;
  ir::Width width = ir::Width::Whole;
  unsigned shift = 0;  // where the field's bits start in the piece
  unsigned count = 0;
  bool is_full = false;
};

// The piece that starts after the field's first `done` bits.
Emitter::BitPiece Emitter::bit_piece(Address object, unsigned done) {
  const uint64_t start = sema::bit_offset_of(unit_, *object.bit_field) + done;
  const unsigned shift = start % 8;
  const unsigned remaining = value_bits(*object.bit_field) - done;
  const Address address = offset(object, start / 8);
  const unsigned bytes = std::min({std::bit_floor((shift + remaining + 7) / 8), address.alignment, 4U});
  const unsigned count = std::min(remaining, bytes * 8 - shift);
  const ir::Width width = bytes == 4 ? ir::Width::Whole : bytes == 2 ? ir::Width::Unsigned16 : ir::Width::Unsigned8;
  return {address, width, shift, count, count == bytes * 8};
}

Scalar Emitter::read_bit_field(Address object, const sema::Type* type) {
  const unsigned width = value_bits(*object.bit_field);
  const bool is_long = value_type(type) == ir::Type::I64;
  Value result;
  for (unsigned done = 0; done < width;) {
    const BitPiece piece = bit_piece(object, done);
    Value bits = load(ir::Type::I32, piece.address.pointer, access_to(piece.address, type, piece.width));
    if (!piece.is_full) bits = binary(Op::And, binary(Op::ShiftRightLogical, bits, piece.shift), low_bits(piece.count));
    if (is_long) bits = convert(Op::ZeroExtend, ir::Type::I64, bits);
    result = result ? binary(Op::Or, result, binary(Op::ShiftLeft, bits, done)) : bits;
    done += piece.count;
  }
  if (type->is_bool()) return {compare(Op::NotEqual, result, 0)};
  const unsigned spare = (is_long ? 64 : 32) - width;
  if (!type->is_signed() || spare == 0) return {result};
  if (!is_long) return {emit(Op::SignExtendBits, ir::Type::I32, {result}, width)};
  return {binary(Op::ShiftRightArithmetic, binary(Op::ShiftLeft, result, spare), spare)};
}

void Emitter::write_bit_field(Address object, const sema::Type* type, Value value) {
  for (unsigned done = 0; done < value_bits(*object.bit_field);) {
    const BitPiece piece = bit_piece(object, done);
    const ir::Access access = access_to(piece.address, type, piece.width);
    Value bits = done == 0 ? value : binary(Op::ShiftRightLogical, value, done);
    if (type_of(bits) == ir::Type::I64) bits = convert(Op::Truncate, ir::Type::I32, bits);
    if (!piece.is_full) {
      const uint32_t mask = low_bits(piece.count) << piece.shift;
      const Value kept = binary(Op::And, load(ir::Type::I32, piece.address.pointer, access), ~mask);
      bits = binary(Op::Or, kept, binary(Op::And, binary(Op::ShiftLeft, bits, piece.shift), mask));
    }
    store(piece.address.pointer, bits, access);
    done += piece.count;
  }
}

void Emitter::copy(Address to, Address from, const sema::Type* type, bool is_volatile) {
  const uint64_t size = sema::data_size_of(unit_, type);
  if (size == 0) return;
  memory(Op::CopyMemory, ir::Type::Void, {to.pointer, from.pointer, i64(size)},
         {.alignment = std::min(to.alignment, from.alignment),
          .flags = static_cast<uint8_t>(is_volatile ? ir::kVolatile : 0)});
}

void Emitter::zero(Address address, const sema::Type* type, uint64_t size) {
  if (size == 0) return;
  fill_memory(address.pointer, i32(0), i64(size), address.alignment);
  for (const uint64_t bytes : sema::null_member_offsets(unit_, type)) {
    const Address member = offset(address, bytes);
    store(member.pointer, i64(sema::kNullMemberOffset), {member.alignment});
  }
}

}  // namespace wavecc::lower
