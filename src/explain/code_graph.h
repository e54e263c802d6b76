// The control-flow graph of decoded code, and the registers that are live in it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "explain/machine_code.h"

namespace wavecc::explain {

// The index of the instruction that code[index] branches to, if it does and that is one of these.
std::optional<size_t> branch_target_index(std::span<const CodeLine> code, size_t index);

struct CodeBlock {
  size_t first = 0;  // indexes into the code
  size_t end = 0;
  std::vector<size_t> successors = {};
};

std::vector<CodeBlock> find_blocks(std::span<const CodeLine> code);

struct LiveRegisters {
  unsigned vgprs = 0;  // AGPRs included
  unsigned sgprs = 0;  // the numbered ones
};

// For each instruction, the registers that it or a later one reads before they are written. This takes every write to
// reach all lanes, and calls to use nothing, so it is a picture and not a proof.
std::vector<LiveRegisters> count_live_registers(std::span<const CodeLine> code, std::span<const CodeBlock> blocks,
                                                const isa::Target& target);

}  // namespace wavecc::explain
