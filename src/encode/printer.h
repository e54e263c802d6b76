// Instruction to text, in the syntax of LLVM's assembler.
#pragma once

#include <string>
#include <string_view>

#include "isa/instruction.h"

namespace wavecc::encode {

// A non-empty `symbolic` is printed in place of a branch's offset or of the literal.
void append_instruction(std::string& out, const isa::Instruction& instruction, const isa::Target& target,
                        std::string_view symbolic = {});
std::string to_text(const isa::Instruction& instruction, const isa::Target& target);
// A register range ("s[4:5]", "vcc_lo") or a constant of the given type.
std::string to_text(const isa::Operand& operand, isa::Type type, const isa::Target& target);

}  // namespace wavecc::encode
