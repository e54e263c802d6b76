// Finds objects that live elsewhere by their hashes. The slots are one array, so a search touches one cache line where
// std::unordered_multimap follows several pointers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace wavecc {

template <typename T>
class HashIndex {
 public:
  // The object with this hash that `is_wanted` accepts, or null.
  template <typename Predicate>
  T* find(size_t hash, const Predicate& is_wanted) const {
    if (slots_.empty()) return nullptr;
    for (size_t index = first_slot(hash); slots_[index].object; index = next_slot(index)) {
      if (slots_[index].hash == hash && is_wanted(*slots_[index].object)) return slots_[index].object;
    }
    return nullptr;
  }

  void add(size_t hash, T* object) {
    if (2 * ++count_ > slots_.size()) {
      const size_t grown = std::max(kFewestSlots, 2 * slots_.size());
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(grown))) {
        if (slot.object) place(slot);
      }
    }
    place({hash, object});
  }

 private:
  static constexpr size_t kFewestSlots = 4;

  struct Slot {
    size_t hash = 0;
    T* object = nullptr;
  };

  // Fibonacci hashing, since hashes that are made of addresses differ little in their low bits.
  size_t first_slot(size_t hash) const { return (hash * uint64_t{0x9e3779b97f4a7c15} >> 32) & (slots_.size() - 1); }
  size_t next_slot(size_t index) const { return (index + 1) & (slots_.size() - 1); }

  void place(Slot slot) {
    size_t index = first_slot(slot.hash);
    while (slots_[index].object) index = next_slot(index);
    slots_[index] = slot;
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace wavecc
