// A program whose registers are assigned. It still lacks waits, hazard padding, pairing and addresses.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "elf/kernel_descriptor.h"
#include "elf/metadata.h"
#include "isa/instruction.h"
#include "support/small_vector.h"

namespace wavecc::machine {

// Blocks are in their final order. One ends with at most a conditional branch and then an s_branch, whose
// `reference` is a block's index, or with s_endpgm or s_setpc_b64 (a return); otherwise it runs into the next.
// A call is an s_swappc_b64 anywhere in a block, and may read and write every register.
struct AllocatedBlock {
  std::vector<isa::Instruction> instructions;
  SmallVector<uint32_t, 2> successors;
};

// An address is taken by s_getpc_b64, s_add_u32 and s_addc_u32, with nothing between that writes SCC. The two additions
// have a Literal as src[1] and an index into AllocatedProgram::references as their `reference`.
struct SymbolReference {
  bool is_function = false;
  uint32_t index = 0;  // into AllocatedProgram::functions or ::variables
  int64_t addend = 0;
};

struct AllocatedFunction {
  std::string name;
  SourceLocation location;
  bool is_kernel = false;
  std::vector<AllocatedBlock> blocks;

  // For a kernel, complete but for the entry offset and the instruction prefetch. They cover what it calls.
  elf::KernelDescriptor descriptor;
  elf::KernelMetadata metadata;
  unsigned numbered_sgprs = 0;  // one past the highest of s0, s1... in use, as .amdhsa_next_free_sgpr wants it
  bool uses_flat_scratch = false;
};

struct DataPointer {
  uint64_t offset = 0;
  SymbolReference target;
};

struct Variable {
  std::string name;
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool is_exported = false;
  bool is_read_only = false;   // never true of one that holds pointers
  std::vector<uint8_t> bytes;  // may stop short of `size`: the rest is zero
  std::vector<DataPointer> pointers;
};

struct AllocatedProgram {
  std::vector<AllocatedFunction> functions;
  std::vector<Variable> variables;
  std::vector<SymbolReference> references;
};

}  // namespace wavecc::machine
