// The text of a statement to instructions, and its labels to blocks.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include "assembly/macros.h"
#include "encode/cursor.h"
#include "encode/parser.h"
#include "encode/printer.h"
#include "isa/legality.h"
#include "machine/assembly.h"
#include "machine/fence.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

using M = isa::Op;
using Code = std::vector<isa::Instruction>;
using File = ir::AssemblyOperand::File;

// In the `reference` of an s_nop that stands for a label, and of a branch to one.
constexpr uint32_t kLabelBit = 1U << 30;

bool refers_to_label(const isa::Instruction& instruction) {
  return instruction.reference != isa::kNoReference && (instruction.reference & kLabelBit) != 0;
}
bool is_label(const isa::Instruction& instruction) {
  return instruction.op == M::s_nop && refers_to_label(instruction);
}

isa::Operand words_of(isa::Operand tuple, unsigned offset, unsigned count) {
  return isa::registers(tuple.kind, tuple.index + offset, count);
}

class StatementReader {
 public:
  StatementReader(Code& code, uint32_t& label_count, const isa::Target& target)
      : code_(code), label_count_(label_count), target_(target) {}

  void read(std::string_view source) {
    const assembly::Expansion expansion = assembly::expand_macros(source, &target_);
    if (!expansion.error.empty()) throw InputError(expansion.error);
    for (std::string_view rest = expansion.text; !rest.empty();) {
      encode::Cursor line(rest.substr(0, rest.find('\n')));
      rest.remove_prefix(rest.find('\n') + 1);
      const std::string_view text = line.rest();
      try {
        if (!text.empty()) read_line(text);
      } catch (const InputError& error) {
        throw InputError(formatted("{}, in '{}'", error.what(), text));
      }
    }
    if (!wanted_.empty())
      throw InputError(formatted("the label '{}' is not in this statement", wanted_.begin()->first));
  }

  // Being no plain instruction, a label also keeps the block from being run without lanes.
  void add_label(uint32_t number) { code_.push_back({.op = M::s_nop, .reference = number}); }
  uint32_t new_label() { return kLabelBit | label_count_++; }

 private:
  void read_line(std::string_view text) {
    const std::string_view word = encode::Cursor(text).peek_word();
    if (text.substr(word.size()) == ":") return define_label(std::string(word));
    // Addresses, clauses and delays are settled later, for the code as it then is.
    if (word == ".p2align" || word == ".balign" || word == ".set" || word == "s_clause" || word == "s_delay_alu")
      return;
    if (word.starts_with('.')) throw InputError("this directive is not supported in a statement");
    // Each family counts in its own way, and waiting for everything does for any of them.
    const std::optional<M> op = isa::find_op_by_any_name(word, target_);
    if (word.starts_with("s_waitcnt") && op && !isa::is_available(*op, target_))
      return code_.push_back(isa::make_immediate(M::fence, Fence().pack()));
    add_instruction(text);
  }

  void add_instruction(std::string_view text) {
    // "1f" and "1b" would be taken for bad numbers.
    const size_t last_word = text.find_last_of(" \t") + 1;
    const bool has_numbered_label = text.starts_with("s_") && text.find("branch") != std::string_view::npos &&
                                    last_word != 0 && std::isdigit(static_cast<unsigned char>(text[last_word])) != 0;
    const std::string spelled =
        has_numbered_label ? formatted("{}label", text.substr(0, last_word)) : std::string(text);
    auto [instruction, symbolic] = encode::parse_instruction(spelled, target_);
    if (const char* rule = isa::broken_rule(instruction, target_)) throw InputError(rule);
    const M op = instruction.op;
    if (op == M::s_setpc_b64 || op == M::s_swappc_b64 || op == M::s_call_b64)
      throw InputError("a statement cannot call or jump to other code");
    if (isa::info(op).has(isa::kBranch)) {
      if (symbolic.empty()) throw InputError("a branch must name a label");
      instruction.reference = label_named(std::string(has_numbered_label ? text.substr(last_word) : symbolic));
    } else if (!symbolic.empty()) {
      throw InputError(formatted("'{}' is no register or constant", symbolic));
    }
    code_.push_back(instruction);
  }

  // A label that is a number may be defined again and again: 1b is the last, and 1f the next.
  void define_label(const std::string& name) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(name[0])) != 0;
    if (!is_number && defined_.contains(name)) throw InputError("the label is already defined");
    const auto wanted = wanted_.extract(is_number ? name + 'f' : name);
    add_label(defined_[is_number ? name + 'b' : name] = wanted ? wanted.mapped() : new_label());
  }

  uint32_t label_named(const std::string& name) {
    if (const auto known = defined_.find(name); known != defined_.end()) return known->second;
    if (!wanted_.contains(name)) wanted_[name] = new_label();
    return wanted_[name];
  }

  Code& code_;
  uint32_t& label_count_;
  const isa::Target& target_;
  std::map<std::string, uint32_t> defined_;
  std::map<std::string, uint32_t> wanted_;
};

void copy_words(Code& code, isa::Operand to, isa::Operand from) {
  for (unsigned word = 0; to != from && word < to.count; ++word) {
    code.push_back(isa::make_instruction(to.is_vgpr() ? M::v_mov_b32 : M::s_mov_b32, {words_of(to, word, 1)},
                                         {words_of(from, word, 1)}));
  }
}

// Gives each piece of a block the successors that its last instruction has, given the new numbers of old blocks.
void link_piece(AllocatedBlock& piece, uint32_t next, const std::map<uint32_t, uint32_t>& renumbered) {
  isa::Instruction* last = piece.instructions.empty() ? nullptr : &piece.instructions.back();
  if (last != nullptr && isa::info(last->op).has(isa::kBranch)) {
    last->reference = renumbered.at(last->reference);
    if (last->reference != next || last->op == M::s_branch) piece.successors.push_back(last->reference);
  }
  if (last == nullptr || (last->op != M::s_branch && last->op != M::s_endpgm)) piece.successors.push_back(next);
}

}  // namespace

void place_assembly(Code& code, const Instruction& instruction, const isa::Instruction& placed, uint32_t& label_count,
                    const isa::Target& target) {
  const ir::Assembly& statement = ir::assembly_numbered(instruction.reference);
  try {
    const AssemblyLayout layout(statement, target);
    std::vector<isa::Operand> homes(statement.operands.size());
    for (size_t index = 0; index < homes.size(); ++index) {
      const ir::AssemblyOperand& operand = statement.operands[index];
      if (operand.file == File::Constant) continue;
      const isa::Operand source =
          words_of(placed.src[layout.read[index].slot], layout.read[index].offset, operand.words);
      const auto [slot, offset] = layout.written[index];
      homes[index] = operand.is_written ? words_of(placed.dst[slot], offset, operand.words) : source;
      if (operand.is_read) copy_words(code, homes[index], source);
    }
    StatementReader reader(code, label_count, target);
    if (instruction.has(kOrdered)) reader.add_label(reader.new_label());
    reader.read(fill_operands(statement.text, [&](size_t index, std::string_view form) {
      if (index >= homes.size() || homes[index].is_none()) throw InputError("there is no such operand");
      unsigned word = 0;
      if (!form.empty()) std::from_chars(form.begin() + 1, form.end(), word);
      if (word >= homes[index].count) throw InputError("an operand has no such word");
      return encode::to_text(form.empty() ? homes[index] : words_of(homes[index], word, 1), isa::Type::B32, target);
    }));
  } catch (const InputError& error) {
    refuse_assembly(statement.text, error.what(), target, instruction.location);
  }
}

void split_at_labels(std::vector<AllocatedBlock>& blocks) {
  std::map<uint32_t, uint32_t> renumbered;  // old blocks, and the labels that some branch goes to
  bool has_labels = false;
  for (const AllocatedBlock& block : blocks) {
    for (const isa::Instruction& instruction : block.instructions) {
      has_labels |= refers_to_label(instruction);
      if (refers_to_label(instruction) && !is_label(instruction)) renumbered[instruction.reference];
    }
  }
  if (!has_labels) return;
  std::vector<AllocatedBlock> pieces;
  std::vector<bool> is_last_piece;
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    renumbered[index] = pieces.size();
    pieces.emplace_back();
    const Code& code = blocks[index].instructions;
    for (const isa::Instruction& instruction : code) {
      if (!is_label(instruction)) pieces.back().instructions.push_back(instruction);
      const bool ends_early =
          instruction.op == M::s_endpgm && (&instruction != &code.back() || !blocks[index].successors.empty());
      if (!ends_early && !(refers_to_label(instruction) && renumbered.contains(instruction.reference))) continue;
      if (!pieces.back().instructions.empty()) pieces.emplace_back();
      if (is_label(instruction)) renumbered[instruction.reference] = pieces.size() - 1;
    }
    pieces.back().successors = blocks[index].successors;
    is_last_piece.resize(pieces.size());
    is_last_piece.back() = true;
  }
  for (uint32_t index = 0; index < pieces.size(); ++index) {
    if (!is_last_piece[index]) {
      link_piece(pieces[index], index + 1, renumbered);
      continue;
    }
    for (uint32_t& successor : pieces[index].successors) successor = renumbered.at(successor);
    for (isa::Instruction& branch : pieces[index].instructions)
      if (isa::info(branch.op).has(isa::kBranch)) branch.reference = renumbered.at(branch.reference);
  }
  blocks = std::move(pieces);
}

}  // namespace wavecc::machine
