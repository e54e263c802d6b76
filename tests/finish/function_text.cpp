// Builds blocks and their edges from labels and branches.
#include "tests/finish/function_text.h"

#include <map>

#include "encode/parser.h"
#include "encode/printer.h"
#include "support/format.h"

namespace wavecc::testing {

std::vector<std::string_view> statements_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = text.find_first_not_of(" \n"); start != std::string_view::npos;
       start = text.find_first_not_of(" \n")) {
    text.remove_prefix(start);
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

machine::AllocatedFunction parse_function(std::string_view text, const isa::Target& target) {
  const std::vector<std::string_view> lines = statements_of(text);
  std::map<std::string_view, uint32_t> labels;
  for (const std::string_view line : lines)
    if (line.ends_with(':')) labels.emplace(line.substr(0, line.size() - 1), labels.size() + 1);

  machine::AllocatedFunction function;
  function.blocks.resize(1);
  bool falls_through = true;
  for (const std::string_view line : lines) {
    machine::AllocatedBlock& block = function.blocks.back();
    if (line.ends_with(':')) {
      if (falls_through) block.successors.push_back(static_cast<uint32_t>(function.blocks.size()));
      function.blocks.emplace_back();
      falls_through = true;
      continue;
    }
    auto [instruction, symbolic] = encode::parse_instruction(line, target);
    if (info(instruction.op).has(isa::kBranch)) {
      instruction.reference = labels.at(symbolic);
      block.successors.push_back(instruction.reference);
    } else if (!symbolic.empty()) {
      instruction.reference = std::stoi(std::string(symbolic.substr(3)));
    }
    falls_through = instruction.op != isa::Op::s_branch && instruction.op != isa::Op::s_endpgm &&
                    instruction.op != isa::Op::s_setpc_b64;
    block.instructions.push_back(instruction);
  }
  return function;
}

std::string function_text(const machine::AllocatedFunction& function, const isa::Target& target) {
  std::string text;
  for (size_t block = 0; block < function.blocks.size(); ++block) {
    append_formatted(text, "block{}:\n", block);
    for (const isa::Instruction& instruction : function.blocks[block].instructions)
      text += encode::to_text(instruction, target) + '\n';
  }
  return text;
}

}  // namespace wavecc::testing
