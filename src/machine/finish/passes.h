// The passes that follow register allocation, in the order in which they run.
#pragma once

#include <cstdint>
#include <vector>

#include "elf/code_object_writer.h"
#include "isa/target.h"
#include "machine/allocated_program.h"
#include "machine/finish/finish.h"

namespace wavecc::machine {

// RDNA: keeps each block of a kernel on one compute unit, if that should be faster.
void choose_cu_mode(AllocatedFunction& kernel, const isa::Target& target);
// Spells out each isa::Op::fence.
void expand_fences(AllocatedFunction& function, const isa::Target& target);
// Joins independent VALU instructions into VOPD pairs.
void pair_instructions(AllocatedFunction& function, const isa::Target& target);
// From GFX11 on: lets a kernel's waves give their VGPRs back before their last stores are done.
void release_vgprs_early(AllocatedFunction& kernel, const isa::Target& target);
// Waits for each memory result before its register is used. Of the waits already there, keeps those that do something.
void insert_waits(AllocatedFunction& function, const isa::Target& target);
// Separates the instructions that the hardware does not keep apart itself.
void resolve_hazards(AllocatedFunction& function, const isa::Target& target);
// Part of that, for Hazards::sgpr_read_by_valu.
void insert_sgpr_waits(AllocatedFunction& function);
// s_clause and s_delay_alu, which affect only speed.
void insert_issue_hints(AllocatedFunction& function, const isa::Target& target);
// Makes every branch reach its target. Blocks are renumbered, and their `successors` no longer kept.
void relax_branches(AllocatedFunction& function, const isa::Target& target);

// Encodes and places everything. It relaxes the branches of long functions, and completes the descriptors.
elf::CodeObjectContents emit_program(AllocatedProgram& program, const isa::Target& target,
                                     const SourceManager* line_info);
// Assembly for a program that emit_program has been through.
std::string print_listing(const AllocatedProgram& program, const isa::Target& target, const SourceManager* line_info);

// What the code object and the listing must agree on.
elf::SectionId section_of(const Variable& variable);
elf::Metadata metadata_of(const AllocatedProgram& program, const isa::Target& target);

}  // namespace wavecc::machine
