// Text to instruction, in the syntax of LLVM's assembler.
#pragma once

#include <string_view>

#include "isa/instruction.h"

namespace wavecc::encode {

struct ParsedInstruction {
  isa::Instruction instruction;
  // A branch target or a literal that is not a plain number: part of the text, for the caller to evaluate.
  std::string_view symbolic;
};

// Takes either family's spelling of a name. Throws InputError for bad syntax, but leaves legality to isa::broken_rule.
ParsedInstruction parse_instruction(std::string_view text, const isa::Target& target);

}  // namespace wavecc::encode
