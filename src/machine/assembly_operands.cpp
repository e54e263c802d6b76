// Where a statement's operands lie, and which registers it names.
#include <algorithm>
#include <cctype>
#include <charconv>

#include "assembly/macros.h"
#include "machine/assembly.h"
#include "support/error.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::machine {
namespace {

using File = ir::AssemblyOperand::File;

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

// "7", "[7]" or "[4:7]", after the letter of the register file.
void add_range(NamedRegisters::Set& set, std::string_view digits, std::string_view after) {
  if (digits.empty() && !after.starts_with('[')) return;
  std::string range(digits.empty() ? after.substr(1, after.find(']') - 1) : digits);
  std::erase(range, ' ');
  const char* const end = range.data() + range.size();
  unsigned first = 0;
  const auto [stop, problem] = std::from_chars(range.data(), end, first);
  unsigned last = first;
  if (problem != std::errc() || (stop != end && (*stop != ':' || std::from_chars(stop + 1, end, last).ptr != end)))
    return;
  for (unsigned number = first; number <= last && number < set.size(); ++number) set.set(number);
}

}  // namespace

AssemblyLayout::AssemblyLayout(const ir::Assembly& assembly, const isa::Target& target)
    : read(assembly.operands.size()), written(assembly.operands.size()) {
  auto append = [&](unsigned& size, const ir::AssemblyOperand& operand) {
    const unsigned alignment = tuple_alignment(operand.file == File::Vector, operand.words, target);
    const unsigned offset = align_up(size, alignment);
    size = offset + operand.words;
    if (size > ir::kMaxAssemblyWords) throw InputError("its operands take too many registers");
    return offset;
  };
  for (const ir::AssemblyOperand& operand : assembly.operands) {
    WAVECC_ASSERT(operand.file != File::Accumulator);
    has_scalar_sources |= operand.file == File::Scalar && operand.is_read;
    has_tied_vectors |= operand.file == File::Vector && operand.is_read && operand.is_written;
  }
  // An input that has a slot to itself needs no copy, so the slots are handed out before any is shared.
  unsigned vector_slots = has_tied_vectors ? kTiedSlot : source_words.size();
  if (has_scalar_sources) scalar_slot = --vector_slots;
  for (size_t index = 0; index < assembly.operands.size(); ++index) {
    const ir::AssemblyOperand& operand = assembly.operands[index];
    if (operand.file == File::Constant) continue;
    const unsigned result_slot = operand.file == File::Vector ? 0 : 1;
    if (operand.is_written) written[index] = {result_slot, append(result_words[result_slot], operand)};
    if (!operand.is_read) continue;
    if (operand.file == File::Vector && operand.is_written) {
      read[index] = {kTiedSlot, written[index].offset};
      continue;
    }
    const auto emptiest = std::min_element(source_words.begin(), source_words.begin() + vector_slots);
    const unsigned slot = operand.file == File::Scalar ? scalar_slot : emptiest - source_words.begin();
    read[index] = {slot, append(source_words[slot], operand)};
  }
  if (has_tied_vectors) source_words[kTiedSlot] = result_words[0];
}

void NamedRegisters::add(std::string_view text, const isa::Target& target) {
  const std::string expanded = assembly::expand_macros(text, &target).text;
  for (std::string_view rest = expanded; !rest.empty();) {
    const size_t length = std::ranges::find_if_not(rest, is_word_letter) - rest.begin();
    std::string_view word = rest.substr(0, length);
    rest.remove_prefix(std::max<size_t>(length, 1));
    if (word.ends_with(".l") || word.ends_with(".h")) word.remove_suffix(2);
    if (word.starts_with("vcc") || word.starts_with("v_div_fmas") || word.starts_with("s_cbranch_vcc"))
      sgprs.set(isa::kVcc).set(isa::kVcc + 1);
    // The short encodings may leave VCC unspoken.
    if (word.starts_with("v_cmp") && word.ends_with("_e32")) sgprs.set(isa::kVcc).set(isa::kVcc + 1);
    if (word.starts_with("exec") || word.starts_with("v_cmpx") || word.find("saveexec") != std::string_view::npos)
      sgprs.set(isa::kExec);
    if (word == "m0") sgprs.set(isa::kM0);
    if (word.starts_with("acc")) add_range(agprs, word.substr(std::string_view("acc").size()), rest);
    if (word.starts_with('a')) add_range(agprs, word.substr(1), rest);
    if (word.starts_with('s')) add_range(sgprs, word.substr(1), rest);
    if (word.starts_with('v')) add_range(vgprs, word.substr(1), rest);
  }
}

unsigned NamedRegisters::end_of(const Set& set, unsigned limit) {
  while (limit != 0 && !set[limit - 1]) --limit;
  return limit;
}

NamedRegisters named_registers(const Function& function, const isa::Target& target) {
  NamedRegisters named;
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.kind == Kind::Assembly && instruction.has(kOrdered))
        named.add(ir::assembly_numbered(instruction.reference).text, target);
    }
  }
  return named;
}

std::string fill_operands(std::string_view text, const OperandSpeller& spell) {
  std::string filled;
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    size_t operand = 0;
    const auto [form, problem] = std::from_chars(&text[open + 1], &text[close], operand);
    const std::string spelled = problem == std::errc() ? spell(operand, {form, &text[close]}) : "";
    filled += text.substr(0, spelled.empty() ? close + 1 : open);
    filled += spelled;
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

void refuse_assembly(std::string_view text, std::string_view why, const isa::Target& target, SourceLocation location) {
  constexpr std::string_view kNameMark = "; ";
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (!first_line.starts_with("; __"))
    throw InputError(formatted("inline assembly for {}: {}", target.name, why), location);
  throw InputError(formatted("'{}' cannot be used so on {}: {}", first_line.substr(kNameMark.size()), target.name, why),
                   location);
}

}  // namespace wavecc::machine
