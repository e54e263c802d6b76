// What machine instructions do beyond their operands.
#pragma once

#include "machine/machine_ir.h"

namespace wavecc::machine {

inline bool writes_scc(const Instruction& instruction) {
  return instruction.kind == Kind::Address || instruction.kind == Kind::Assembly ||
         instruction.has_op_flag(isa::kWritesScc);
}
inline bool reads_scc(const Instruction& instruction) { return instruction.has_op_flag(isa::kReadsScc); }
inline bool branches_on_scc(const Block& block) {
  return block.branch == isa::Op::s_cbranch_scc0 || block.branch == isa::Op::s_cbranch_scc1;
}

enum Memory : unsigned { kGlobalMemory = 1, kSharedMemory = 2, kPrivateMemory = 4 };

// For an instruction that accesses memory: the kinds that it may reach.
inline unsigned memory_of(const Instruction& instruction) {
  switch (isa::info(instruction.op).format) {
    case isa::Format::DS:
      return kSharedMemory;
    case isa::Format::SCRATCH:
      return kPrivateMemory;
    case isa::Format::FLAT:
      return kGlobalMemory | kSharedMemory | kPrivateMemory;
    default:
      return kGlobalMemory;
  }
}

}  // namespace wavecc::machine
