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

// How many registers src[slot] takes. For an address this depends on the other operands.
unsigned source_dwords(const Instruction& instruction, unsigned slot, const Target& target);
// Whether the operand is made of registers that the target has.
bool registers_exist(const Operand& operand, const Target& target);
// The source that a short VALU encoding keeps in its vsrc1 field.
inline unsigned vsrc1_slot(const OpInfo& row) { return row.has(kLiteralSrc1) ? 2 : 1; }

// What the `offset` of a memory instruction can hold.
OffsetRange offset_range(Op op, const Target& target);

}  // namespace wavecc::isa
