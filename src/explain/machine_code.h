// A stretch of a code object, decoded.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "elf/code_object_reader.h"
#include "encode/encoder.h"
#include "isa/instruction.h"

namespace wavecc::explain {

struct CodeLine {
  uint64_t address = 0;
  encode::EncodedInstruction bits;
  std::optional<isa::Instruction> instruction;  // empty for a dword that is no instruction

  uint64_t end() const { return address + 4 * bits.size; }
  // Where a branch goes.
  std::optional<uint64_t> branch_target() const;
};

// The whole dwords from `address` on, for at most `size` bytes.
std::vector<CodeLine> decode_code(const elf::CodeObject& object, uint64_t address, uint64_t size);

}  // namespace wavecc::explain
