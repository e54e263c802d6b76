// The assembly listing. An assembler and a linker turn it into the same code as emit_program does.
#include <utility>

#include "elf/directives.h"
#include "elf/line_table.h"
#include "encode/printer.h"
#include "machine/finish/passes.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

using namespace isa;

class ListingPrinter {
 public:
  ListingPrinter(const AllocatedProgram& program, const Target& target, const SourceManager* line_info)
      : program_(program), target_(target), line_info_(line_info) {}

  std::string run() {
    elf::append_listing_header(out_, target_, target_.elf_flags);
    for (size_t index = 0; index < program_.functions.size(); ++index) print_function(index);
    const elf::TextPadding padding = elf::text_padding(target_);
    if (padding.bytes != 0)
      append_formatted(out_, "\n\t.balignl {0}, {2:#x}\n\t.fill {1}, 4, {2:#x}\n", padding.alignment, padding.bytes / 4,
                       padding.word);
    for (const Variable& variable : program_.variables) print_variable(variable);
    for (const AllocatedFunction& function : program_.functions)
      if (function.is_kernel)
        elf::append_descriptor(out_, function.name, function.descriptor, target_,
                               {function.metadata.vgpr_count, function.numbered_sgprs, function.uses_flat_scratch});
    elf::append_metadata(out_, elf::metadata_to_yaml(metadata_of(program_, target_)));
    return std::move(out_);
  }

 private:
  std::string address_of(const SymbolReference& reference, std::string_view modifier, int64_t more) const {
    const std::string& name =
        reference.is_function ? program_.functions[reference.index].name : program_.variables[reference.index].name;
    return elf::address_expression(name, modifier, reference.addend + more);
  }

  void print_function(size_t index) {
    const AllocatedFunction& function = program_.functions[index];
    std::vector<bool> is_branch_target(function.blocks.size());
    for (const AllocatedBlock& block : function.blocks)
      for (const Instruction& instruction : block.instructions)
        if (info(instruction.op).has(kBranch)) is_branch_target[instruction.reference] = true;

    elf::append_symbol_start(out_, {.name = function.name, .is_function = true, .is_global = function.is_kernel},
                             function.is_kernel ? elf::kKernelEntryAlignment : 4);
    for (size_t block = 0; block < function.blocks.size(); ++block) {
      if (is_branch_target[block]) append_formatted(out_, ".LBB{}_{}:\n", index, block);
      for (const Instruction& instruction : function.blocks[block].instructions) print_instruction(instruction, index);
    }
    elf::append_symbol_end(out_, function.name);
    if (function.is_kernel) print_resources(function.metadata);
  }

  void print_instruction(const Instruction& instruction, size_t function) {
    if (line_info_ != nullptr && instruction.location.is_valid())
      print_location(line_info_->position(instruction.location));
    std::string symbolic;
    if (info(instruction.op).has(kBranch)) {
      symbolic = formatted(".LBB{}_{}", function, instruction.reference);
    } else if (instruction.reference != kNoReference) {
      symbolic = address_of(program_.references[instruction.reference],
                            instruction.op == Op::s_add_u32 ? "@rel32@lo" : "@rel32@hi", instruction.offset);
    }
    out_ += '\t';
    encode::append_instruction(out_, instruction, target_, symbolic);
    out_ += '\n';
  }

  void print_location(const SourcePosition& position) {
    const size_t known_files = lines_.files().size();
    if (!lines_.add(lines_.rows().size(), position.path, position.line, position.column)) return;
    const uint32_t file = lines_.rows().back().file + 1;
    if (file > known_files) append_formatted(out_, "\t.file {} {}\n", file, elf::quoted_string(position.path));
    append_formatted(out_, "\t.loc {} {} {}\n", file, position.line, position.column);
  }

  void print_resources(const elf::KernelMetadata& kernel) {
    const Occupancy waves = occupancy(target_, {kernel.vgpr_count, kernel.sgpr_count, kernel.group_segment_fixed_size,
                                                kernel.max_flat_workgroup_size});
    append_formatted(out_, "; VGPRs: {}, SGPRs: {}, LDS bytes: {}, scratch bytes: {}, waves per SIMD: {}\n",
                     kernel.vgpr_count, kernel.sgpr_count, kernel.group_segment_fixed_size,
                     kernel.private_segment_fixed_size, waves.waves_per_simd);
  }

  void print_variable(const Variable& variable) {
    elf::append_symbol_start(
        out_, {.name = variable.name, .section = section_of(variable), .is_global = variable.is_exported},
        variable.alignment);
    std::vector<elf::PointerText> pointers;
    pointers.reserve(variable.pointers.size());
    for (const DataPointer& pointer : variable.pointers)
      pointers.push_back({pointer.offset, address_of(pointer.target, "", 0)});
    elf::append_data(out_, variable.bytes, variable.size, std::move(pointers));
    elf::append_symbol_end(out_, variable.name);
  }

  const AllocatedProgram& program_;
  const Target& target_;
  const SourceManager* line_info_;
  elf::LineTable lines_;
  std::string out_;
};

}  // namespace

std::string print_listing(const AllocatedProgram& program, const Target& target, const SourceManager* line_info) {
  return ListingPrinter(program, target, line_info).run();
}

}  // namespace wavecc::machine
