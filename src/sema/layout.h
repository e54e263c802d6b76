// Sizes, alignments and offsets as the Itanium C++ ABI gives them on the x86-64 host.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sema/declaration.h"
#include "sema/type.h"

namespace wavecc::sema {

class Unit;

inline constexpr uint32_t kPointerBytes = 8;

struct PlacedBase {
  Class* record = nullptr;
  uint64_t offset = 0;
};

struct ClassLayout {
  uint64_t size = 0;
  uint64_t data_size = 0;         // without the tail padding that a derived class may use
  uint64_t non_virtual_size = 0;  // as a base
  uint32_t alignment = 1;
  uint32_t non_virtual_alignment = 1;
  BaseClass primary_base;  // shares this class's vtable pointer; its record may be null
  bool has_empty_subobject = false;
  bool has_mutable_field = false;           // at any depth
  std::vector<uint64_t> field_bit_offsets;  // by Field::index
  std::vector<PlacedBase> bases;            // the direct ones that are not virtual
  std::vector<PlacedBase> virtual_bases;    // all of them, in a complete object, in inheritance graph order
};

// These throw InputError for an incomplete class, or a type that is too large.
const ClassLayout& layout_of(Unit& unit, Class& record);
// Of a complete object type. A reference is measured as the pointer that stores it.
uint64_t size_of(Unit& unit, const Type* type);
uint32_t alignment_of(Unit& unit, const Type* type);
// The bytes that initialising or assigning an object may write when it is, or may be, a base of another.
uint64_t data_size_of(Unit& unit, const Type* type);
// Whether no part of an object of this type can change once it is initialised.
bool is_immutable(Unit& unit, const Type* type);

// From the start of the field's own class.
uint64_t bit_offset_of(Unit& unit, const Field& field);
// Of a direct base that is not virtual, in bytes.
uint64_t base_offset_of(Unit& unit, Class& derived, const Class& base);
// Of a virtual base within a complete object.
uint64_t virtual_base_offset_of(Unit& unit, Class& complete, const Class& base);
// Of the base at the end of a path with no virtual step.
uint64_t path_offset_of(Unit& unit, Class& derived, std::span<const BaseClass> path);

}  // namespace wavecc::sema
