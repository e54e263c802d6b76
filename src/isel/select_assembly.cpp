// Inline assembly: its constants go into the text, and its other operands into tuples of temporaries.
#include <algorithm>
#include <charconv>

#include "encode/syntax.h"
#include "ir/assembly.h"
#include "ir/queries.h"
#include "isel/selector.h"
#include "machine/assembly.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::isel {
namespace {

using File = ir::AssemblyOperand::File;

std::string spell_dpp_control(int64_t number, const isa::Target& target) {
  constexpr unsigned kAmountBits = 15;
  const auto control = static_cast<unsigned>(number);
  if (control < isa::kDppRowShl)
    return formatted("quad_perm:[{},{},{},{}]", control & 3, control >> 2 & 3, control >> 4 & 3, control >> 6 & 3);
  const std::string_view range = encode::name_of(encode::dpp_range_names(target), control & ~kAmountBits);
  if (!range.empty()) return formatted("{}:{}", range, control & kAmountBits);
  const std::string_view fixed = encode::name_of(encode::dpp_fixed_names(), control);
  if (fixed.empty()) throw InputError(formatted("{:#x} is no DPP control there", control));
  return std::string(fixed);
}

std::string spell_constant(int64_t number, std::string_view form, const isa::Target& target) {
  if (form == ":dpp") return spell_dpp_control(number, target);
  if (form == ":bits") return formatted("[{},{},{}]", number & 1, number >> 1 & 1, number >> 2 & 1);
  if (form == ":negated") return std::to_string(static_cast<int64_t>(0 - static_cast<uint64_t>(number)));
  return std::to_string(number);
}

// The allocator knows no AGPRs. Where matrix instructions can do without, such an operand stays in VGPRs. Elsewhere it
// is moved to the AGPRs from `first` on for the statement, and back after it.
void replace_accumulators(ir::Assembly& statement, const std::function<unsigned()>& first, const isa::Target& target) {
  if (std::ranges::find(statement.operands, File::Accumulator, &ir::AssemblyOperand::file) == statement.operands.end())
    return;
  const bool needs_agprs =
      target.accumulators == isa::Accumulators::Separate ||
      (target.accumulators == isa::Accumulators::Unified && statement.text.find("accvgpr") != std::string::npos);
  std::vector<std::string> names(statement.operands.size());
  std::string before;
  std::string after;
  unsigned next = needs_agprs ? first() : 0;
  for (size_t index = 0; index < names.size(); ++index) {
    ir::AssemblyOperand& operand = statement.operands[index];
    if (operand.file != File::Accumulator) continue;
    operand.file = File::Vector;
    if (!needs_agprs) continue;
    next += next % 2;
    names[index] = formatted("a[{}:{}]", next, next + operand.words - 1);
    for (unsigned word = 0; word < operand.words; ++word, ++next) {
      if (operand.is_read) append_formatted(before, "v_accvgpr_write_b32 a{}, {{{}.{}}}\n", next, index, word);
      if (operand.is_written) append_formatted(after, "\nv_accvgpr_read_b32 {{{}.{}}}, a{}", index, word, next);
    }
  }
  std::string text = machine::fill_operands(
      statement.text, [&](size_t index, std::string_view) { return index < names.size() ? names[index] : ""; });
  statement.text = text.insert(text.starts_with(';') ? text.find('\n') + 1 : 0, before) + after;
}

unsigned first_unnamed_agpr(const ir::Function& function, const isa::Target& target) {
  machine::NamedRegisters named;
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.body)
      if (ir::is_assembly(function[value].op)) named.add(ir::assembly_numbered(function[value].immediate).text, target);
  }
  return machine::NamedRegisters::end_of(named.agprs);
}

// The statement as this target has it. `inputs` gets the values that each operand reads.
ir::Assembly settle(const ir::Function& function, const ir::Instruction& instruction, const isa::Target& target,
                    std::vector<std::span<const Value>>& inputs) {
  ir::Assembly statement = ir::assembly_numbered(instruction.immediate);
  std::span<const Value> values(instruction.operands.data(), instruction.operands.size());
  for (const ir::AssemblyOperand& operand : statement.operands) {
    inputs.push_back(values.first(operand.file == File::Constant ? 1 : operand.is_read ? operand.words : 0));
    values = values.subspan(inputs.back().size());
  }
  statement.text = machine::fill_operands(statement.text, [&](size_t index, std::string_view form) {
    if (index >= inputs.size() || statement.operands[index].file != File::Constant) return std::string();
    const std::optional<int64_t> number = ir::signed_constant(function, inputs[index][0]);
    if (!number) throw InputError("an operand that must be a constant is not one");
    return spell_constant(*number, form, target);
  });
  replace_accumulators(statement, [&] { return first_unnamed_agpr(function, target); }, target);
  return statement;
}

}  // namespace

Words Selector::select_assembly(const ir::Instruction& instruction) {
  try {
    std::vector<std::span<const Value>> inputs;
    const ir::Assembly statement = settle(function_, instruction, target_, inputs);
    const machine::AssemblyLayout layout(statement, target_);
    machine::NamedRegisters named;
    named.add(statement.text, target_);
    machine::Instruction selected = {
        .kind = machine::Kind::Assembly, .flags = machine::kKeepsSources, .reference = ir::number_of(statement)};
    if (instruction.op == ir::Op::Assembly || named.any()) selected.flags |= machine::kOrdered;
    if (layout.has_tied_vectors) selected.flags |= machine::kMayOverwriteAddend;

    std::array<Words, 3> sources;
    for (size_t slot = 0; slot < sources.size(); ++slot)
      sources[slot].resize(layout.source_words[slot], machine::undefined());
    for (size_t index = 0; index < inputs.size(); ++index) {
      if (statement.operands[index].file == File::Constant) continue;
      auto [slot, offset] = layout.read[index];
      for (const Value value : inputs[index]) sources[slot][offset++] = word(value);
    }
    for (size_t slot = 0; slot < sources.size(); ++slot) {
      const bool is_scalar = layout.has_scalar_sources && slot == layout.scalar_slot;
      const OperandKind file = is_scalar ? OperandKind::Scalar : OperandKind::Vector;
      // A divergent value in an SGPR is that of the first active lane, here and now.
      const bool needs_copy =
          is_scalar ? has_vector(sources[slot]) : std::ranges::any_of(sources[slot], &Operand::is_undefined);
      if (!sources[slot].empty())
        selected.src[slot] = needs_copy ? out_.gather(file, sources[slot]) : out_.in_registers(file, sources[slot]);
    }
    if (layout.result_words[0] != 0) selected.dst[0] = out_.vgprs(layout.result_words[0]);
    if (layout.result_words[1] != 0) selected.dst[1] = out_.sgprs(layout.result_words[1]);
    out_.append(selected);
    if (named.sgprs[isa::kM0] && target_.family->m0_limits_lds)
      out_.salu_to(machine::named(isa::kM0), isa::Op::s_mov_b32, machine::constant(UINT32_MAX)).flags |=
          machine::kOrdered;

    Words results;
    for (size_t index = 0; index < inputs.size(); ++index) {
      const auto [slot, offset] = layout.written[index];
      for (unsigned each = 0; statement.operands[index].is_written && each < statement.operands[index].words; ++each)
        results.push_back(selected.dst[slot].word(offset + each));
    }
    results.resize(ir::word_count(instruction.type), machine::constant(0));
    return results;
  } catch (const InputError& error) {
    machine::refuse_assembly(ir::assembly_numbered(instruction.immediate).text, error.what(), target_,
                             instruction.location);
  }
}

}  // namespace wavecc::isel
