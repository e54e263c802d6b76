// Goes through each section from symbol to symbol. Branches get labels, and addresses are given by symbol again, so
// the listing can be edited.
#include "explain/disassembler.h"

#include <elf.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "elf/directives.h"
#include "elf/document.h"
#include "elf/line_table.h"
#include "encode/printer.h"
#include "explain/code_graph.h"
#include "isa/legality.h"
#include "support/format.h"

namespace wavecc::explain {
namespace {

using elf::SectionId;
using isa::Op;

constexpr size_t kCommentColumn = 64;

// A stretch of a section: one symbol, or what lies between two.
struct Piece {
  uint64_t size = 0;
  SectionId kind = SectionId::Text;
  uint32_t alignment = 1;
  const elf::Symbol* symbol = nullptr;
  const elf::Kernel* descriptor_of = nullptr;
};

SectionId kind_of(const elf::Section& section) {
  if ((section.flags & SHF_EXECINSTR) != 0) return SectionId::Text;
  if (section.type == SHT_NOBITS) return SectionId::Bss;
  return (section.flags & SHF_WRITE) != 0 ? SectionId::Data : SectionId::Rodata;
}

// The alignment that an address is known to have, up to a kernel's.
uint32_t alignment_of(uint64_t address) {
  return uint32_t{1} << std::countr_zero(address | elf::kKernelEntryAlignment);
}

class Disassembler {
 public:
  explicit Disassembler(const elf::CodeObject& object)
      : object_(object), target_(*object.target), lines_(elf::LineTable::read(object)) {
    for (const elf::Relocation& relocation : object.relocations)
      if (relocation.part == elf::Relocation::Part::Whole64) pointers_[relocation.address] = relocation.target;
    for (const elf::Symbol& symbol : object.symbols)
      if (symbol.kind != elf::SymbolKind::Other || symbol.is_global) symbols_.emplace(symbol.address, &symbol);
    for (const elf::Section& section : object.sections) {
      const bool is_loaded =
          (section.flags & SHF_ALLOC) != 0 && (section.type == SHT_PROGBITS || section.type == SHT_NOBITS);
      if (is_loaded && section.name != ".relro_padding" && section.size <= object.image_size &&
          section.address <= object.image_size - section.size)
        cut(section);
    }
    for (const elf::Kernel& kernel : object.kernels) {
      if (const auto entry = pieces_.find(kernel.entry_address); entry != pieces_.end())
        entry->second.alignment = elf::kKernelEntryAlignment;
      if (const auto descriptor = pieces_.find(kernel.descriptor_address); descriptor != pieces_.end())
        descriptor->second.descriptor_of = &kernel;
    }
  }

  std::string run() {
    elf::append_listing_header(out_, target_, object_.elf_flags);
    for (const bool is_code : {true, false})
      for (const auto& [address, piece] : pieces_)
        if ((piece.kind == SectionId::Text) == is_code) print_piece(address, piece);
    if (!object_.metadata_note.empty())
      elf::append_metadata(out_, to_yaml(elf::from_message_pack(object_.metadata_note)));
    return std::move(out_);
  }

 private:
  void cut(const elf::Section& section) {
    const uint64_t end = section.address + section.size;
    for (uint64_t address = section.address; address < end;) {
      Piece piece{.kind = kind_of(section), .alignment = address == section.address ? alignment_of(address) : 1};
      const auto next = symbols_.upper_bound(address);
      piece.size = std::min(end, next == symbols_.end() ? end : next->first) - address;
      if (const auto symbol = symbols_.find(address); symbol != symbols_.end()) piece.symbol = symbol->second;
      if (piece.symbol != nullptr && piece.symbol->size != 0) piece.size = std::min(piece.size, piece.symbol->size);
      if (!pieces_.emplace(address, piece).second) return;
      address += piece.size;
    }
  }

  static std::string name_of(uint64_t address, const Piece& piece) {
    return piece.symbol != nullptr ? piece.symbol->name : formatted(".Lunnamed_{:x}", address);
  }

  // Empty if the address is in no section.
  std::string expression_for(uint64_t address, std::string_view modifier, int64_t more) const {
    auto piece = pieces_.upper_bound(address);
    if (piece == pieces_.begin()) return {};
    --piece;
    if (address - piece->first > piece->second.size) return {};
    return elf::address_expression(name_of(piece->first, piece->second), modifier,
                                   static_cast<int64_t>(address - piece->first) + more);
  }

  void print_piece(uint64_t address, const Piece& piece) {
    if (const elf::Kernel* kernel = piece.descriptor_of) {
      const elf::KernelDescriptor& descriptor = kernel->descriptor;
      const bool uses_flat_scratch = descriptor.enable_flat_scratch_init != 0;
      const unsigned sgprs = kernel->metadata.sgpr_count -
                             std::min(kernel->metadata.sgpr_count, reserved_sgprs(target_, uses_flat_scratch));
      return elf::append_descriptor(
          out_, kernel->name, descriptor, target_,
          {kernel->metadata.vgpr_count, std::min(sgprs, target_.addressable_sgprs), uses_flat_scratch});
    }
    const std::string name = name_of(address, piece);
    const bool is_function = piece.symbol != nullptr && piece.symbol->kind == elf::SymbolKind::Function;
    elf::append_symbol_start(out_,
                             {.name = name,
                              .section = piece.kind,
                              .is_function = is_function,
                              .is_global = piece.symbol != nullptr && piece.symbol->is_global},
                             piece.alignment);
    if (piece.kind == SectionId::Text)
      print_code(decode_code(object_, address, piece.size), piece.symbol == nullptr);
    else
      print_data(address, piece.size);
    elf::append_symbol_end(out_, name);
  }

  void print_data(uint64_t address, uint64_t size) {
    std::vector<elf::PointerText> pointers;
    for (auto pointer = pointers_.lower_bound(address); pointer != pointers_.end() && pointer->first < address + size;
         ++pointer)
      if (std::string text = expression_for(pointer->second, "", 0); !text.empty())
        pointers.push_back({pointer->first - address, std::move(text)});
    const std::span<const uint8_t> bytes = object_.bytes_at(address);
    elf::append_data(out_, bytes.first(std::min<uint64_t>(bytes.size(), size)), size, std::move(pointers));
  }

  // The symbolic literals of an s_getpc_b64 and the two additions after it.
  void name_address(std::span<const CodeLine> code, std::map<uint64_t, std::string>& symbolic) const {
    const auto is = [&](size_t index, Op op) { return code[index].instruction && code[index].instruction->op == op; };
    const auto after_padding = [&](size_t index) {
      while (index < code.size() && (is(index, Op::s_waitcnt_depctr) || is(index, Op::s_sext_i32_i16))) ++index;
      return index;
    };
    if (!is(0, Op::s_getpc_b64)) return;
    const size_t first = after_padding(1);
    const size_t second = after_padding(first + 1);
    if (second >= code.size() || !is(first, Op::s_add_u32) || !is(second, Op::s_addc_u32)) return;
    const isa::Operand& low = code[first].instruction->src[1];
    const isa::Operand& high = code[second].instruction->src[1];
    if (low.kind != isa::OperandKind::Literal || high.kind != isa::OperandKind::Literal) return;
    const uint64_t target = code[0].end() + (high.bits() << 32 | low.bits());
    const auto distance_of_literal = [&](size_t index) {
      return static_cast<int64_t>(code[index].end() - 4 - code[0].end());
    };
    symbolic[code[first].address] = expression_for(target, "@rel32@lo", distance_of_literal(first));
    symbolic[code[second].address] = expression_for(target, "@rel32@hi", distance_of_literal(second));
  }

  void print_code(const std::vector<CodeLine>& code, bool is_padding) {
    std::set<uint64_t> labels;
    std::map<uint64_t, std::string> symbolic;
    for (size_t index = 0; index < code.size(); ++index) {
      name_address(std::span(code).subspan(index), symbolic);
      const std::optional<size_t> target = branch_target_index(code, index);
      if (!target) continue;
      labels.insert(code[*target].address);
      symbolic[code[index].address] = formatted(".L{:x}", code[*target].address);
    }
    for (size_t index = 0; index < code.size();) {
      const CodeLine& line = code[index];
      if (labels.contains(line.address)) append_formatted(out_, ".L{:x}:\n", line.address);
      size_t repeats = 1;
      while (is_padding && labels.empty() && line.bits.size == 1 && index + repeats < code.size() &&
             code[index + repeats].bits == line.bits)
        ++repeats;
      if (repeats > 1)
        append_formatted(out_, "\t.fill {}, 4, {:#010x}\n", repeats, line.bits.words[0]);
      else
        print_line(line, symbolic[line.address]);
      index += repeats;
    }
  }

  void print_line(const CodeLine& line, std::string_view symbolic) {
    if (const elf::LineTable::Row* row = lines_.find(line.address);
        row != nullptr && (last_row_ == nullptr || row->line != last_row_->line || row->file != last_row_->file)) {
      append_formatted(out_, "; {} line {}\n", elf::quoted_string(lines_.files()[row->file]), row->line);
      last_row_ = row;
    }
    std::string text;
    if (line.instruction) encode::append_instruction(text, *line.instruction, target_, symbolic);
    std::string comment = formatted("{:06x}:", line.address);
    for (const uint32_t word : line.bits.view()) append_formatted(comment, " {:08x}", word);
    // What would not assemble to the same bits is given as data.
    if (!line.instruction || !is_legal(*line.instruction, target_) ||
        encode::encode(*line.instruction, target_) != line.bits) {
      if (!text.empty()) append_formatted(comment, "  {}", text);
      text = formatted(".long {:#010x}", line.bits.words[0]);
      for (const uint32_t word : line.bits.view().subspan(1)) append_formatted(text, ", {:#010x}", word);
    }
    text.resize(std::max(text.size(), kCommentColumn), ' ');
    append_formatted(out_, "\t{} ; {}\n", text, comment);
  }

  const elf::CodeObject& object_;
  const isa::Target& target_;
  elf::LineTable lines_;
  const elf::LineTable::Row* last_row_ = nullptr;
  std::map<uint64_t, const elf::Symbol*> symbols_;
  std::map<uint64_t, uint64_t> pointers_;
  std::map<uint64_t, Piece> pieces_;
  std::string out_;
};

}  // namespace

std::string disassemble(const elf::CodeObject& object) { return Disassembler(object).run(); }

}  // namespace wavecc::explain
