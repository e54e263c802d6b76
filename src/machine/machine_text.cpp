// Machine instructions over temporaries, as text for people.
#include "machine/machine_ir.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

std::string to_text(Operand operand) {
  switch (operand.kind) {
    case OperandKind::Scalar:
    case OperandKind::Vector: {
      const char file = operand.is_vector() ? 'v' : 's';
      if (operand.count == 1) return formatted("%{}{}", file, operand.value);
      return formatted("%{}[{}:{}]", file, operand.value, operand.value + operand.count - 1);
    }
    case OperandKind::Named:
      return operand.is_exec() ? "exec" : operand.value == isa::kNull ? "null" : formatted("s{}", operand.value);
    case OperandKind::Constant:
      return formatted("{:#x}", operand.value);
    case OperandKind::HighConstant:
      return formatted("{:#x}", operand.constant_bits());
    default:
      return "undefined";
  }
}

void append_instruction(std::string& out, const Instruction& instruction) {
  constexpr const char* kKindNames[] = {"", "copy", "input", "logical_end", "ordering", "address", "call", "return"};
  out += "  ";
  for (const Operand result : instruction.dst) {
    if (!result.is_none()) append_formatted(out, "{} = ", to_text(result));
  }
  out += instruction.kind == Kind::Machine ? isa::info(instruction.op).name
                                           : kKindNames[static_cast<unsigned>(instruction.kind)];
  for (size_t slot = 0; slot < instruction.src.size(); ++slot) {
    if (instruction.src[slot].is_none()) continue;
    const char* bar = (instruction.abs >> slot & 1) != 0 ? "|" : "";
    append_formatted(out, " {}{}{}{}", (instruction.neg >> slot & 1) != 0 ? "-" : "", bar,
                     to_text(instruction.src[slot]), bar);
  }
  if (instruction.offset != 0) append_formatted(out, " offset:{}", instruction.offset);
  if (instruction.offset1 != 0) append_formatted(out, " offset1:{}", instruction.offset1);
  if (instruction.immediate != 0) append_formatted(out, " immediate:{:#x}", instruction.immediate);
  if (instruction.kind == Kind::Address) append_formatted(out, " symbol:{}", instruction.reference);
  out += '\n';
}

}  // namespace

std::string to_text(const Function& function) {
  std::string out = formatted("{} {}\n", function.is_kernel ? "kernel" : "function", function.name);
  for (size_t index = 0; index < function.blocks.size(); ++index) {
    const Block& block = function.blocks[index];
    append_formatted(out, "b{}:  ; threads come from", index);
    for (const BlockIndex predecessor : block.logical_predecessors) append_formatted(out, " b{}", predecessor);
    out += '\n';
    for (const Phi& phi : block.phis) {
      append_formatted(out, "  {} = phi", to_text(phi.dst));
      for (const PhiSource& source : phi.sources)
        append_formatted(out, " [b{}: {}]", source.block, to_text(source.value));
      out += '\n';
    }
    for (const Instruction& instruction : block.instructions) append_instruction(out, instruction);
    if (block.taken != kNoBlock) append_formatted(out, "  {} b{}\n", isa::info(block.branch).name, block.taken);
    if (block.next != kNoBlock) append_formatted(out, "  s_branch b{}\n", block.next);
  }
  return out;
}

}  // namespace wavecc::machine
