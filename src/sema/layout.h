// Sizes, alignments and offsets as the Itanium C++ ABI gives them on the x86-64 host.
#pragma once

#include <cstdint>

#include "sema/declaration.h"
#include "sema/type.h"

namespace wavecc::sema {

class Unit;

// Of a complete object type. A reference is measured as the pointer that stores it.
uint64_t size_of(Unit& unit, const Type* type);
uint32_t alignment_of(Unit& unit, const Type* type);

// From the start of the field's own class.
uint64_t bit_offset_of(Unit& unit, const Field& field);
// Of a direct base that is not virtual, in bytes.
uint64_t base_offset_of(Unit& unit, Class& derived, const Class& base);

}  // namespace wavecc::sema
