// Blocks start at branch targets and after branches. Liveness is the usual backward analysis.
#include "explain/code_graph.h"

#include <algorithm>
#include <bitset>
#include <optional>

#include "machine/finish/register_uses.h"

namespace wavecc::explain {
namespace {

using Units = std::bitset<machine::kUnitCount>;

bool falls_through(const CodeLine& line) {
  if (!line.instruction) return true;
  const isa::Op op = line.instruction->op;
  return op != isa::Op::s_branch && op != isa::Op::s_endpgm && op != isa::Op::s_setpc_b64;
}

void step_back(const CodeLine& line, Units& live) {
  if (!line.instruction) return;
  const auto set = [&](const machine::UnitRanges& ranges, bool is_live) {
    for (const machine::UnitRange range : ranges)
      for (unsigned unit = range.first; unit < range.end; ++unit) live[unit] = is_live;
  };
  set(machine::writes_of(*line.instruction), false);
  set(machine::reads_of(*line.instruction), true);
}

}  // namespace

std::optional<size_t> branch_target_index(std::span<const CodeLine> code, size_t index) {
  const std::optional<uint64_t> target = code[index].branch_target();
  if (!target) return std::nullopt;
  const auto found = std::lower_bound(code.begin(), code.end(), *target,
                                      [](const CodeLine& line, uint64_t address) { return line.address < address; });
  if (found == code.end() || found->address != *target) return std::nullopt;
  return found - code.begin();
}

std::vector<CodeBlock> find_blocks(std::span<const CodeLine> code) {
  std::vector<bool> starts_block(code.size() + 1);
  for (size_t index = 0; index < code.size(); ++index) {
    const std::optional<size_t> target = branch_target_index(code, index);
    if (target) starts_block[*target] = true;
    if (target || !falls_through(code[index])) starts_block[index + 1] = true;
  }
  std::vector<CodeBlock> blocks;
  std::vector<size_t> block_of(code.size());
  for (size_t index = 0; index < code.size(); ++index) {
    if (index == 0 || starts_block[index]) blocks.push_back({.first = index});
    blocks.back().end = index + 1;
    block_of[index] = blocks.size() - 1;
  }
  for (CodeBlock& block : blocks) {
    if (block.end < code.size() && falls_through(code[block.end - 1])) block.successors.push_back(block_of[block.end]);
    if (const std::optional<size_t> target = branch_target_index(code, block.end - 1))
      block.successors.push_back(block_of[*target]);
  }
  return blocks;
}

std::vector<LiveRegisters> count_live_registers(std::span<const CodeLine> code, std::span<const CodeBlock> blocks,
                                                const isa::Target& target) {
  std::vector<Units> live_in(blocks.size());
  std::vector<LiveRegisters> counts(code.size());
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (size_t block = blocks.size(); block-- > 0;) {
      Units live;
      for (const size_t successor : blocks[block].successors) live |= live_in[successor];
      for (size_t index = blocks[block].end; index-- > blocks[block].first;) {
        step_back(code[index], live);
        counts[index] = {static_cast<unsigned>((live >> machine::kFirstVgprUnit).count()),
                         static_cast<unsigned>((live << (machine::kUnitCount - target.addressable_sgprs)).count())};
      }
      has_changed = has_changed || live != live_in[block];
      live_in[block] = live;
    }
  }
  return counts;
}

}  // namespace wavecc::explain
