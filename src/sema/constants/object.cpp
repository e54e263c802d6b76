// Reading and writing the constant evaluator's objects.
#include "sema/constants/object.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "sema/layout.h"
#include "sema/layout_vtable.h"

namespace wavecc::sema {
namespace {

// The first pointer that ends after `offset`.
auto first_pointer_reaching(const std::map<uint64_t, Referent>& pointers, uint64_t offset) {
  return pointers.lower_bound(offset < kPointerBytes ? 0 : offset - kPointerBytes + 1);
}

void append_shifted(std::vector<uint64_t>& offsets, const std::vector<uint64_t>& inner, uint64_t shift) {
  for (const uint64_t offset : inner) offsets.push_back(offset + shift);
}

}  // namespace

Scalar member_pointer_to(Unit& unit, Declaration& member) {
  const Referent named = {.kind = Referent::Kind::Member, .declaration = &member};
  if (const Field* field = member.as<Field>()) return {bit_offset_of(unit, *field) / 8, named};
  const Function& function = *member.as<Function>();
  if (function.is_virtual) return {virtual_function_slot(unit, function) * kPointerBytes + 1, named};
  return {0, {.kind = Referent::Kind::Function, .declaration = &member}};
}

std::vector<uint64_t> null_member_offsets(Unit& unit, const Type* type) {
  std::vector<uint64_t> offsets;
  if (type->is_member_pointer() && !type->element->is_function()) {
    offsets.push_back(0);
  } else if (type->is_array() && type->count != Type::kUnknownBound) {
    const std::vector<uint64_t> inner = null_member_offsets(unit, type->element);
    for (uint64_t index = 0; !inner.empty() && index < type->count; ++index) {
      append_shifted(offsets, inner, index * size_of(unit, type->element));
    }
  } else if (type->is_class()) {
    for (const PlacedBase& base : layout_of(unit, *type->record).bases) {
      append_shifted(offsets, null_member_offsets(unit, base.record->type), base.offset);
    }
    for (const Field* field : type->record->fields) {
      append_shifted(offsets, null_member_offsets(unit, field->type), bit_offset_of(unit, *field) / 8);
      if (type->record->is_union) break;
    }
  }
  return offsets;
}

std::optional<Scalar> Constant::read(uint64_t offset, unsigned count, bool may_be_pointer) const {
  Scalar value;
  for (uint64_t at = std::min<uint64_t>(offset + count, bytes.size()); at > offset; --at) {
    value.bits = value.bits << 8 | bytes[at - 1];
  }
  const auto pointer = first_pointer_reaching(pointers, offset);
  if (pointer == pointers.end() || pointer->first >= offset + count) return value;
  if (!may_be_pointer || pointer->first != offset) return std::nullopt;
  value.referent = pointer->second;
  return value;
}

void Constant::write(uint64_t offset, unsigned count, const Scalar& value) {
  clear(offset, count);
  if (value.has_referent()) pointers.emplace(offset, value.referent);
  if (value.bits == 0) return;
  if (bytes.size() < offset + count) bytes.resize(offset + count);
  for (unsigned index = 0; index < count; ++index)
    bytes[offset + index] = static_cast<uint8_t>(value.bits >> 8 * index);
}

void Constant::clear(uint64_t offset, uint64_t count) {
  if (count == 0) return;
  if (!pointers.empty()) pointers.erase(first_pointer_reaching(pointers, offset), pointers.lower_bound(offset + count));
  if (offset < bytes.size()) std::memset(&bytes[offset], 0, std::min(count, bytes.size() - offset));
}

void Constant::copy_from(const Constant& source, uint64_t source_offset, uint64_t offset, uint64_t count) {
  if (&source == this && source_offset == offset) return;
  clear(offset, count);
  for (auto pointer = source.pointers.lower_bound(source_offset);
       pointer != source.pointers.end() && pointer->first < source_offset + count; ++pointer) {
    pointers.emplace(pointer->first - source_offset + offset, pointer->second);
  }
  if (source_offset >= source.bytes.size()) return;
  const uint64_t present = std::min(count, source.bytes.size() - source_offset);
  if (bytes.size() < offset + present) bytes.resize(offset + present);
  if (present != 0) std::memmove(&bytes[offset], &source.bytes[source_offset], present);
}

}  // namespace wavecc::sema
