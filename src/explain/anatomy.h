// Takes an instruction's bits apart and says what each field means. The terminal and the HTML page both show this.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "isa/instruction.h"

namespace wavecc::explain {

struct FieldAnatomy {
  std::string name;        // "-" for bits that the layout does not use
  unsigned first_bit = 0;  // in its dword
  unsigned width = 0;
  uint32_t value = 0;
  std::string meaning;
};

struct DwordAnatomy {
  uint32_t value = 0;
  std::vector<FieldAnatomy> fields;  // all 32 bits, from the top down
};

struct Anatomy {
  std::string text;
  std::string layout;   // "VOP3", "VOP2 + literal"...
  std::string reason;   // why it has that layout
  std::string meaning;  // what it does
  std::vector<DwordAnatomy> dwords;
};

// `words` are exactly the instruction's, as the decoder found them.
Anatomy dissect(const isa::Instruction& decoded, std::span<const uint32_t> words, const isa::Target& target);

}  // namespace wavecc::explain
