// Virtual tables. The host's are of no use on a GPU, so ours need not follow the Itanium ABI, and are simpler. A
// class's slots, of eight bytes each, are those of its primary base (or else one with the offset to the complete
// object), then the offset of each virtual base, then each virtual function that the class declares.
#pragma once

#include <cstdint>
#include <vector>

#include "sema/declaration.h"

namespace wavecc::sema {

class Unit;

// Where an object lies within a complete one. This decides where its virtual bases are.
struct Placement {
  Class* complete = nullptr;
  uint64_t offset = 0;
};

struct VirtualSlot {
  int64_t offset = 0;  // the slot's value; with a function, what to add to `this` before calling it
  Function* declared = nullptr;
  Function* overrider = nullptr;
};

struct VirtualTable {
  int64_t pointer_offset = 0;  // of the pointer to this table, within the object
  std::vector<VirtualSlot> slots;
};

inline constexpr uint64_t kCompleteObjectSlot = 0;
uint64_t virtual_base_slot(Unit& unit, Class& derived, const Class& base);
uint64_t virtual_function_slot(Unit& unit, const Function& function);

// The tables that an object has while its dynamic type is `record`.
std::vector<VirtualTable> virtual_tables(Unit& unit, Class& record, Placement placement);

// The steps from a class to one of its bases; empty if they are one class.
std::vector<BaseClass> path_to_base(const Class& derived, const Class& base);

}  // namespace wavecc::sema
