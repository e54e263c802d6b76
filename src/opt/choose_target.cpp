// Answers the device library's questions about the target. It folds the branches that they decide by itself, since the
// other arms may name instructions that the target lacks, and must go even if every optional pass is left out.
#include <algorithm>
#include <optional>

#include "ir/target_facts.h"
#include "isa/opcode.h"
#include "opt/constant_folding.h"
#include "opt/expansion.h"
#include "opt/module_passes.h"
#include "support/error.h"

namespace wavecc::opt {
namespace {

bool is_question(const Instruction& instruction) {
  return instruction.op == Op::HasInstruction || instruction.op == Op::TargetFact;
}

uint32_t answer(Op question, uint64_t immediate, const isa::Target& target) {
  if (question == Op::HasInstruction) return isa::is_available(static_cast<isa::Op>(immediate), target);
  switch (static_cast<TargetFact>(immediate)) {
    case TargetFact::WaveSize:
      return target.wave_size;
    case TargetFact::HasMfmaInVgprs:
      return target.accumulators == isa::Accumulators::Unified;
    case TargetFact::MfmaFlushesDenormals:
      return target.features.flushes_half_products;
    case TargetFact::Count:
      break;
  }
  WAVECC_UNREACHABLE("not a fact about targets");
}

// The result of an instruction that is computed from answers and constants alone.
std::optional<uint64_t> consequence(const Module& module, const Function& function, const Instruction& instruction,
                                    const Replacements& known) {
  if (!has_property(instruction.op, kPure) ||
      std::ranges::none_of(instruction.operands, [&](Value operand) { return known.is_replaced(operand); }))
    return std::nullopt;
  SmallVector<uint64_t, 3> operands;
  for (const Value operand : instruction.operands) {
    const Instruction& source = function[known.resolve(operand)];
    if (source.op != Op::Constant) return std::nullopt;
    operands.push_back(source.immediate);
  }
  return fold(module, function, instruction, operands);
}

void remove_untaken_arms(Function& function) {
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    const Instruction& last = function[terminator(function, block)];
    if (last.op != Op::Branch || function[last.operands[0]].op != Op::Constant) continue;
    remove_edge(function, block, function.blocks[block].successors[function[last.operands[0]].immediate != 0 ? 1 : 0]);
  }
  remove_unreachable_blocks(function);
}

}  // namespace

std::vector<TargetAnswer> choose_target(Module& module, const isa::Target& target) {
  std::vector<TargetAnswer> answers;
  for (Function& function : module.functions) {
    if (!contains(function, is_question)) continue;
    remove_unreachable_blocks(function);
    Replacements known;
    for (const Block& block : function.blocks) {
      for (const Value value : block.body) {
        const Instruction& instruction = function[value];
        std::optional<uint64_t> bits = consequence(module, function, instruction, known);
        if (is_question(instruction)) {
          answers.push_back(
              {instruction.op, instruction.immediate, answer(instruction.op, instruction.immediate, target)});
          bits = answers.back().value;
        }
        if (bits) known.replace(value, function.leaf(Op::Constant, instruction.type, *bits));
      }
    }
    known.apply(function);
    remove_untaken_arms(function);
  }
  return answers;
}

bool TargetDependence::holds_for(const isa::Target& other) const {
  return !is_total && std::ranges::all_of(answers, [&](const TargetAnswer& given) {
    return answer(given.question, given.immediate, other) == given.value;
  });
}

}  // namespace wavecc::opt
