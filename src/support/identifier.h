// Interned spellings: two names are the same exactly when their Identifier pointers are.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/arena.h"

namespace wavecc {

enum class TokenKind : uint8_t;
struct Macro;

struct Identifier {
  // The text is stored right after the object, and ends with a zero byte.
  const char* c_str() const { return reinterpret_cast<const char*>(this + 1); }
  std::string_view text() const { return {c_str(), length}; }

  uint32_t length = 0;
  uint32_t index = 0;            // dense, in order of first appearance: a key for side tables and for stable ordering
  TokenKind kind{};              // TokenKind::identifier, unless the preprocessor has made it a keyword
  bool is_examined = false;      // by a directive or by # or ##, to which it matters whether this is a macro
  bool is_our_macro = false;     // one of wavecc's headers has defined or undefined it
  bool is_unread_macro = false;  // it may be a macro in headers of the host's that were left unread
  Macro* macros[2] = {};         // its meaning in the user's code, and in the built-in device library
};

class IdentifierTable {
 public:
  IdentifierTable();

  Identifier* intern(std::string_view text);
  // Every index is less than this.
  uint32_t size() const { return count_; }

  template <typename Predicate>
  bool any_of(const Predicate& holds) const {
    for (const Slot& slot : slots_) {
      if (slot.identifier && holds(*slot.identifier)) return true;
    }
    return false;
  }

  template <typename Visit>
  void for_each(const Visit& visit) {
    for (const Slot& slot : slots_) {
      if (slot.identifier) visit(*slot.identifier);
    }
  }

 private:
  struct Slot {
    Identifier* identifier = nullptr;
    uint32_t hash = 0;
  };

  void grow();

  Arena arena_;
  std::vector<Slot> slots_;  // open addressing; the size is a power of two
  uint32_t count_ = 0;
};

}  // namespace wavecc
