// How a function uses each of its stack slots.
#pragma once

#include <vector>

#include "opt/passes.h"

namespace wavecc::opt {

// Where a pointer made by adding to a slot's address points.
struct SlotPointer {
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  uint32_t slot = kNoSlot;
  bool is_indexed = false;  // something variable was added, so `offset` says nothing
  int64_t offset = 0;

  explicit operator bool() const { return slot != kNoSlot; }
};

struct SlotUse {
  bool escapes = false;  // it is used other than by plain accesses that can be seen here
  uint32_t indexed_accesses = 0;
  bool has_awkward_access = false;  // a copy or fill of unknown extent, or an access across the slot's end
  bool is_read = false;
  uint32_t writes = 0;
  Value last_write;

  bool can_promote() const { return !escapes && indexed_accesses == 0 && !has_awkward_access; }
};

class SlotUses {
 public:
  explicit SlotUses(const Function& function);

  SlotPointer pointer(Value value) const {
    return value.index < pointers_.size() ? pointers_[value.index] : SlotPointer{};
  }
  const SlotUse& operator[](uint32_t slot) const { return uses_[slot]; }
  bool is_promotable(Value address) const { return pointer(address) && uses_[pointer(address).slot].can_promote(); }

 private:
  void record_access(const Function& function, Value value, size_t operand);

  std::vector<SlotPointer> pointers_;
  std::vector<SlotUse> uses_;
};

// Turns each copy or fill of a promotable slot into loads and stores shaped like the slot's other accesses.
bool split_slot_copies(Function& function, const SlotUses& uses);

}  // namespace wavecc::opt
