// The syntax of inline PTX: the text of an asm statement as a list of instructions, labels and declarations.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::lower::ptx {

struct Operand {
  enum class Kind : uint8_t {
    Name,     // a register or label; "_" discards a result, and "%0" is the statement's first operand
    Integer,  // `bits`
    Real,     // `real`, or for 0f and 0d constants also their `bits`
    Vector,   // {a, b}
    Address,  // [a + b]: the sum of the elements
    Pair,     // a|b
  };

  Kind kind = Kind::Name;
  bool is_negated = false;  // !p
  std::string_view name = {};
  std::string_view selector = {};  // what follows a dot, as in %tid.x or a.b0
  uint64_t bits = 0;
  double real = 0;
  std::vector<Operand> elements = {};
};

struct Statement {
  enum class Kind : uint8_t { Instruction, Label, Registers, OpenScope, CloseScope };

  Kind kind = Kind::Instruction;
  std::string_view spelling = {};  // the opcode with its modifiers, or the label
  Operand guard = {};              // @p; the name is empty without one
  std::vector<Operand> operands = {};
  std::vector<std::string> registers = {};  // declared, with the type in `spelling`
};

// The result points into `text`. Throws InputError, with no position.
std::vector<Statement> parse(std::string_view text);

}  // namespace wavecc::lower::ptx
