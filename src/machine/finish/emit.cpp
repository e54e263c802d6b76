// Encodes the functions, and places them, their descriptors and the variables in the sections of a code object.
#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "elf/amdgpu_elf.h"
#include "elf/directives.h"
#include "elf/line_table.h"
#include "encode/encoder.h"
#include "machine/finish/passes.h"
#include "support/error.h"
#include "support/rounding.h"

namespace wavecc::machine {
namespace {

using namespace isa;
using elf::SectionId;

class Emitter {
 public:
  Emitter(AllocatedProgram& program, const Target& target, const SourceManager* line_info)
      : program_(program), target_(target), line_info_(line_info) {}

  elf::CodeObjectContents run() {
    contents_.elf_flags = target_.elf_flags;
    // Functions and variables come first among the symbols, in their own order: see symbol_for.
    for (AllocatedFunction& function : program_.functions) emit_function(function);
    for (const Variable& variable : program_.variables) emit_variable(variable);
    for (size_t index = 0; index < program_.functions.size(); ++index)
      if (program_.functions[index].is_kernel) emit_descriptor(index);
    for (const Reference& reference : references_) {
      const elf::SymbolDefinition& symbol = symbol_for(reference.target);
      contents_.fixups.push_back({reference.kind, reference.section, reference.offset, symbol.section,
                                  static_cast<int64_t>(symbol.offset) + reference.target.addend});
    }
    if (line_info_ != nullptr) contents_.extra_sections = lines_.sections(4 * text_.size());
    finish_text();
    contents_.metadata_note = elf::pack_metadata(metadata_of(program_, target_));
    return std::move(contents_);
  }

 private:
  struct Reference {
    elf::FixupKind kind;
    SectionId section;
    uint64_t offset;
    SymbolReference target;
  };

  const elf::SymbolDefinition& symbol_for(const SymbolReference& reference) const {
    return contents_.symbols[reference.index + (reference.is_function ? 0 : program_.functions.size())];
  }

  void align_text(unsigned bytes, uint32_t filler) {
    text_.resize(align_up(text_.size(), bytes / 4), filler);
    contents_[SectionId::Text].alignment = std::max(contents_[SectionId::Text].alignment, bytes);
  }

  void finish_text() {
    const elf::TextPadding padding = elf::text_padding(target_);
    align_text(padding.alignment, padding.word);
    text_.resize(text_.size() + padding.bytes / 4, padding.word);
    const auto* bytes = reinterpret_cast<const uint8_t*>(text_.data());
    contents_[SectionId::Text].bytes.assign(bytes, bytes + 4 * text_.size());
  }

  void emit_function(AllocatedFunction& function) {
    if (function.is_kernel) align_text(elf::kKernelEntryAlignment, elf::kNopWord);
    const size_t start = text_.size();
    const size_t earlier_references = references_.size();
    bool is_relaxed = false;
    for (Outcome outcome = encode_blocks(function); outcome != Outcome::Done; outcome = encode_blocks(function)) {
      text_.resize(start);
      references_.resize(earlier_references);
      if (outcome != Outcome::OutOfReach) continue;
      WAVECC_ASSERT(!is_relaxed);
      relax_branches(function, target_);
      is_relaxed = true;
    }
    if (line_info_ != nullptr) add_lines(function, start);
    contents_.symbols.push_back(
        {function.name, SectionId::Text, 4 * start, 4 * (text_.size() - start), true, function.is_kernel});
  }

  void add_lines(const AllocatedFunction& function, size_t start) {
    if (locations_.empty()) return;
    lines_.begin_function(4 * start, function.name);
    // A prologue has no line, and must not take the last one of the function before.
    if (locations_.front().first != start)
      lines_.add(4 * start, line_info_->position(locations_.front().second).path, 0, 0);
    for (const auto& [word, location] : locations_) {
      const SourcePosition position = line_info_->position(location);
      lines_.add(4 * word, position.path, position.line, position.column);
      std::vector<elf::LineTable::Call> calls;
      for (const InlinedCall& call : line_info_->inlined_calls(location)) {
        const SourcePosition place = line_info_->position(call.place);
        calls.push_back({call.callee, place.path, place.line});
      }
      lines_.add_calls(4 * word, calls);
    }
    lines_.end_function(4 * text_.size());
  }

  enum class Outcome : uint8_t { Done, OutOfReach, Padded };

  struct Branch {
    size_t next = 0;  // the word after it
    AllocatedBlock* block = nullptr;
    size_t index = 0;
  };

  Outcome encode_blocks(AllocatedFunction& function) {
    std::vector<size_t> block_starts;
    std::vector<Branch> branches;
    locations_.clear();
    for (AllocatedBlock& block : function.blocks) {
      block_starts.push_back(text_.size());
      for (Instruction& instruction : block.instructions) {
        if (line_info_ != nullptr && instruction.location.is_valid())
          locations_.emplace_back(text_.size(), instruction.location);
        const encode::EncodedInstruction encoded = encode::encode(instruction, target_);
        for (const uint32_t word : encoded.view()) text_.push_back(word);
        if (instruction.op == Op::s_getpc_b64) after_getpc_ = text_.size();
        if (info(instruction.op).has(kBranch))
          branches.push_back({text_.size(), &block, static_cast<size_t>(&instruction - block.instructions.data())});
        else if (instruction.reference != kNoReference)
          refer_to_symbol(instruction);
      }
    }
    return aim_branches(branches, block_starts);
  }

  // It goes backwards, so that padding leaves the places of the branches that are still to come.
  Outcome aim_branches(std::span<const Branch> branches, std::span<const size_t> block_starts) {
    constexpr int64_t kFaultyDistance = 0x3f;  // LLVM's FeatureOffset3fBug
    Outcome outcome = Outcome::Done;
    for (const auto& [next, block, index] : std::views::reverse(branches)) {
      std::vector<Instruction>& code = block->instructions;
      WAVECC_ASSERT(code[index].reference < block_starts.size());
      const auto distance = static_cast<int64_t>(block_starts[code[index].reference] - next);
      if (distance != static_cast<int16_t>(distance)) return Outcome::OutOfReach;
      text_[next - 1] = (text_[next - 1] & 0xffff0000) | static_cast<uint16_t>(distance);
      if (distance != kFaultyDistance || !target_.hazards.branch_of_63) continue;
      code.insert(code.begin() + static_cast<ptrdiff_t>(index) + 1,
                  {.op = Op::s_nop, .location = code[index].location});
      outcome = Outcome::Padded;
    }
    return outcome;
  }

  void refer_to_symbol(Instruction& addition) {
    const size_t literal = text_.size() - 1;
    WAVECC_ASSERT(addition.src[1].kind == OperandKind::Literal);
    addition.offset = static_cast<int32_t>(4 * (literal - after_getpc_));
    SymbolReference target = program_.references[addition.reference];
    target.addend += addition.offset;
    const elf::FixupKind kind =
        addition.op == Op::s_add_u32 ? elf::FixupKind::RelativeLow32 : elf::FixupKind::RelativeHigh32;
    references_.push_back({kind, SectionId::Text, 4 * literal, target});
  }

  // Returns where the bytes start.
  uint64_t place(SectionId id, std::span<const uint8_t> bytes, uint64_t size, uint32_t alignment) {
    elf::SectionContents& section = contents_[id];
    section.alignment = std::max(section.alignment, alignment);
    const uint64_t start = align_up(section.bytes.size() + section.zero_bytes, alignment);
    if (id == SectionId::Bss) {
      section.zero_bytes = start + size;
    } else {
      WAVECC_ASSERT(bytes.size() <= size);
      section.bytes.resize(start + size);
      std::copy(bytes.begin(), bytes.end(), section.bytes.data() + start);
    }
    return start;
  }

  void emit_variable(const Variable& variable) {
    const SectionId section = section_of(variable);
    const uint64_t start = place(section, variable.bytes, variable.size, variable.alignment);
    contents_.symbols.push_back({variable.name, section, start, variable.size, false, variable.is_exported});
    for (const DataPointer& pointer : variable.pointers)
      references_.push_back({elf::FixupKind::Absolute64, section, start + pointer.offset, pointer.target});
  }

  void emit_descriptor(size_t index) {
    constexpr uint64_t kPrefetchGranule = 128;
    constexpr uint64_t kLongestPrefetch = 63;
    AllocatedFunction& kernel = program_.functions[index];
    kernel.descriptor.instruction_prefetch =
        static_cast<uint32_t>(std::min(kLongestPrefetch, divide_up(contents_.symbols[index].size, kPrefetchGranule)));
    const elf::DescriptorBytes bytes = elf::pack_descriptor(kernel.descriptor, target_);
    const uint64_t start = place(SectionId::Rodata, bytes, bytes.size(), elf::kKernelDescriptorSize);
    contents_.symbols.push_back(
        {kernel.name + std::string(elf::kDescriptorSuffix), SectionId::Rodata, start, bytes.size()});
    references_.push_back(
        {elf::FixupKind::Relative64,
         SectionId::Rodata,
         start + elf::kEntryOffsetPosition,
         {.is_function = true, .index = static_cast<uint32_t>(index), .addend = elf::kEntryOffsetPosition}});
  }

  AllocatedProgram& program_;
  const Target& target_;
  const SourceManager* line_info_;
  elf::CodeObjectContents contents_;
  std::vector<uint32_t> text_;
  size_t after_getpc_ = 0;
  std::vector<Reference> references_;
  std::vector<std::pair<size_t, SourceLocation>> locations_;  // of the current function
  elf::LineTable lines_;
};

}  // namespace

elf::SectionId section_of(const Variable& variable) {
  if (!variable.pointers.empty()) return SectionId::Data;
  if (variable.is_read_only) return SectionId::Rodata;
  const bool is_zero =
      std::all_of(variable.bytes.begin(), variable.bytes.end(), [](uint8_t byte) { return byte == 0; });
  return is_zero ? SectionId::Bss : SectionId::Data;
}

elf::Metadata metadata_of(const AllocatedProgram& program, const Target& target) {
  elf::Metadata metadata{.target = elf::target_id(target, target.elf_flags)};
  for (const AllocatedFunction& function : program.functions)
    if (function.is_kernel) metadata.kernels.push_back(function.metadata);
  return metadata;
}

elf::CodeObjectContents emit_program(AllocatedProgram& program, const Target& target, const SourceManager* line_info) {
  return Emitter(program, target, line_info).run();
}

}  // namespace wavecc::machine
