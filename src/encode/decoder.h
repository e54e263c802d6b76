// Bits to instruction.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "isa/instruction.h"

namespace wavecc::encode {

struct DecodedInstruction {
  isa::Instruction instruction;
  unsigned size = 0;  // in dwords
};

// Decodes the instruction that `words` starts with. Empty if it is cut short, is not in the table, or names a register
// that no file has. Other broken rules (the constant bus, alignment, VOPD banks) still decode: see isa::broken_rule.
// VOP1, VOP2 and VOPC instructions come back as E32 or E64, never Shortest.
std::optional<DecodedInstruction> decode(std::span<const uint32_t> words, const isa::Target& target);

}  // namespace wavecc::encode
