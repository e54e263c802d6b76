// The rules on operands and modifiers, beyond what the bit fields can hold.
#pragma once

#include "isa/instruction.h"

namespace wavecc::isa {

// Null if the instruction can be encoded for the target; otherwise the rule that it breaks, as a sentence.
const char* broken_rule(const Instruction& instruction, const Target& target);
inline bool is_legal(const Instruction& instruction, const Target& target) {
  return broken_rule(instruction, target) == nullptr;
}

// Whether a VALU instruction's operands and modifiers, as they stand, fit VOP1, VOP2 or VOPC.
bool fits_e32(const Instruction& instruction, const Target& target);
// Whether a VALU instruction is encoded in VOP3's or VOP3P's layout.
bool uses_e64(const Instruction& instruction, const Target& target);
// How many distinct SGPRs and literals a VALU instruction may read.
unsigned constant_bus_limit(Op op, const Target& target);

struct OffsetRange {
  int32_t min = 0;
  int32_t max = 0;
  bool contains(int64_t offset) const { return offset >= min && offset <= max; }
};
// What the `offset` of a memory instruction can hold.
OffsetRange offset_range(Op op, const Target& target);

}  // namespace wavecc::isa
