#include "support/identifier.h"

#include <algorithm>
#include <cstring>

namespace wavecc {
namespace {

constexpr size_t kInitialSlots = 2048;

template <typename Word>
uint64_t load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

// Reads whole words; the last one overlaps its predecessor rather than passing the end.
uint32_t hash_text(std::string_view text) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  const char* bytes = text.data();
  const size_t size = text.size();
  uint64_t hash = size * kMultiplier;
  if (size >= 8) {
    for (size_t i = 0; i + 8 < size; i += 8) {
      hash = (hash ^ load<uint64_t>(bytes + i)) * kMultiplier;
      hash ^= hash >> 32;
    }
    hash ^= load<uint64_t>(bytes + size - 8);
  } else if (size >= 4) {
    hash ^= load<uint32_t>(bytes) << 32 | load<uint32_t>(bytes + size - 4);
  } else if (size > 0) {
    hash ^= load<uint8_t>(bytes) << 16 | load<uint8_t>(bytes + size / 2) << 8 | load<uint8_t>(bytes + size - 1);
  }
  return (hash ^ hash >> 32) * kMultiplier >> 32;
}

// Most names are so short that calling memcmp costs more than comparing them.
bool is_same_text(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size()) return false;
  auto ends_agree = [&]<typename Word>(Word) {
    const size_t last = size - sizeof(Word);
    return load<Word>(&a[0]) == load<Word>(&b[0]) && load<Word>(&a[last]) == load<Word>(&b[last]);
  };
  if (size > 2 * sizeof(uint64_t) || size < sizeof(uint16_t)) return size == 1 ? a[0] == b[0] : a == b;
  return size >= sizeof(uint64_t)   ? ends_agree(uint64_t())
         : size >= sizeof(uint32_t) ? ends_agree(uint32_t())
                                    : ends_agree(uint16_t());
}

}  // namespace

IdentifierTable::IdentifierTable() : slots_(kInitialSlots) {}

Identifier* IdentifierTable::intern(std::string_view text) {
  const uint32_t hash = hash_text(text);
  const size_t mask = slots_.size() - 1;
  size_t position = hash & mask;
  for (; slots_[position].identifier; position = (position + 1) & mask) {
    const Slot& slot = slots_[position];
    if (slot.hash == hash && is_same_text(slot.identifier->text(), text)) return slot.identifier;
  }

  void* storage = arena_.allocate(sizeof(Identifier) + text.size() + 1, alignof(Identifier));
  auto* identifier = new (storage) Identifier{.length = static_cast<uint32_t>(text.size()), .index = count_++};
  *std::copy(text.begin(), text.end(), reinterpret_cast<char*>(identifier + 1)) = '\0';
  slots_[position] = {identifier, hash};
  if (count_ > slots_.size() / 2) grow();
  return identifier;
}

void IdentifierTable::grow() {
  std::vector<Slot> grown(slots_.size() * 2);
  const size_t mask = grown.size() - 1;
  for (const Slot& slot : slots_) {
    if (!slot.identifier) continue;
    size_t position = slot.hash & mask;
    while (grown[position].identifier) position = (position + 1) & mask;
    grown[position] = slot;
  }
  slots_ = std::move(grown);
}

}  // namespace wavecc
