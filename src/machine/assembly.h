// Inline assembly in machine IR. A statement stays text until its operands have registers, and then becomes ordinary
// instructions, which get their waits and hazard padding like any others.
#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/assembly.h"
#include "machine/allocated_program.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {

// An instruction has few operands, so a statement's share them. dst[0] has the vector outputs, and dst[1] the scalar
// ones. If any of the former is an input too, src[2] is laid out as dst[0], and is copied there unless it is there.
struct AssemblyLayout {
  static constexpr unsigned kTiedSlot = 2;

  struct Place {
    unsigned slot = 0;
    unsigned offset = 0;
  };

  // Its operands must be in VGPRs, in SGPRs or constant. Throws InputError if they are too many.
  AssemblyLayout(const ir::Assembly& assembly, const isa::Target& target);

  std::vector<Place> read;  // this and the next are by operand
  std::vector<Place> written;
  std::array<unsigned, 3> source_words = {};
  std::array<unsigned, 2> result_words = {};
  unsigned scalar_slot = 0;  // of the sources, if any is scalar
  bool has_scalar_sources = false;
  bool has_tied_vectors = false;
};

// The registers that the text of assembly spells out. No temporary of the function is given one of them, so they need
// no clobber, and keep their values from one statement to the next unless there is a call between.
struct NamedRegisters {
  static constexpr unsigned kCount = 256;
  using Set = std::bitset<kCount>;

  void add(std::string_view text, const isa::Target& target);
  bool any() const { return sgprs.any() || vgprs.any() || agprs.any(); }
  // One past the highest below `limit`.
  static unsigned end_of(const Set& set, unsigned limit = kCount);

  Set sgprs;  // VCC, M0 and EXEC too
  Set vgprs;
  Set agprs;
};
NamedRegisters named_registers(const Function& function, const isa::Target& target);

// Replaces each {N...} for which `spell` has something. It is given N and what follows it.
using OperandSpeller = std::function<std::string(size_t operand, std::string_view form)>;
std::string fill_operands(std::string_view text, const OperandSpeller& spell);

// Says what is wrong with a statement, or with the builtin that it stands for.
[[noreturn]] void refuse_assembly(std::string_view text, std::string_view why, const isa::Target& target,
                                  SourceLocation location);

// `placed` holds the registers of the instruction's operands. Labels and the branches to them stay within `code`, in
// a form that only split_at_labels understands; `label_count` numbers them through the function.
void place_assembly(std::vector<isa::Instruction>& code, const Instruction& instruction, const isa::Instruction& placed,
                    uint32_t& label_count, const isa::Target& target);
void split_at_labels(std::vector<AllocatedBlock>& blocks);

}  // namespace wavecc::machine
