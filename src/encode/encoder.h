// Instruction to bits.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "isa/instruction.h"

namespace wavecc::encode {

struct EncodedInstruction {
  std::array<uint32_t, 3> words = {};  // a literal is always the last
  unsigned size = 0;                   // in dwords

  std::span<const uint32_t> view() const { return {words.data(), size}; }
  bool operator==(const EncodedInstruction&) const = default;
};

// Throws InternalError, with the instruction and the rule, unless isa::is_legal(instruction, target).
EncodedInstruction encode(const isa::Instruction& instruction, const isa::Target& target);

}  // namespace wavecc::encode
