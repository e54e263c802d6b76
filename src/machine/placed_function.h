// A function just after register assignment: real instructions, in blocks whose branches are still only edges.
#pragma once

#include <vector>

#include "isa/instruction.h"
#include "machine/allocated_program.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {

struct PlacedBlock {
  std::vector<isa::Instruction> instructions = {};
  isa::Op branch = isa::Op::none;  // as in machine::Block
  BlockIndex taken = kNoBlock;
  BlockIndex next = kNoBlock;
};

// What one function needs for itself, without what it calls.
struct Resources {
  unsigned sgprs = 0;  // the numbered ones
  unsigned vgprs = 0;
  unsigned agprs = 0;  // for spills, and those that assembly names
  unsigned frame_bytes = 0;
  unsigned shared_bytes = 0;
  unsigned reserved_shared_bytes = 0;  // this and the next as in elf::KernelMetadata
  unsigned thread_stack_bytes = 0;
  unsigned spilled_sgprs = 0;
  unsigned spilled_vgprs = 0;
  bool uses_scratch = false;
  bool reaches_dynamic_shared = false;
  KernelInputs inputs;
};

struct PlacedFunction {
  std::vector<PlacedBlock> blocks;
  Resources resources;
};

// Chooses the shortest form of each instruction that its registers allow.
void shrink_instructions(PlacedFunction& function, const isa::Target& target);

// Drops the empty blocks and the branches that are not needed, and writes the rest as instructions.
std::vector<AllocatedBlock> lay_out_branches(std::vector<PlacedBlock> blocks);

}  // namespace wavecc::machine
