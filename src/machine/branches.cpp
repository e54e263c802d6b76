#include <algorithm>
#include <utility>

#include "machine/assembly.h"
#include "machine/placed_function.h"
#include "support/error.h"

namespace wavecc::machine {
namespace {

using M = isa::Op;
using Blocks = std::vector<PlacedBlock>;

M opposite(M branch) {
  switch (branch) {
    case M::s_cbranch_scc0:
      return M::s_cbranch_scc1;
    case M::s_cbranch_scc1:
      return M::s_cbranch_scc0;
    default:
      WAVECC_ASSERT(branch == M::s_cbranch_execz);
      return M::s_cbranch_execnz;
  }
}

bool sets_exec(const isa::Instruction& instruction) {
  return (instruction.op == M::s_mov_b32 || instruction.op == M::s_mov_b64) && instruction.dst[0].is_sgpr(isa::kExec);
}

bool ignores_exec(const PlacedBlock& block) {
  if (block.instructions.empty()) return false;
  const isa::Instruction& first = block.instructions.front();
  return first.op == M::s_endpgm || sets_exec(first);
}

// Going backwards, so that each block's successors are already settled, but for loop headers, which stay.
void skip_empty_blocks(Blocks& blocks) {
  auto is_empty = [](const PlacedBlock& block) { return block.instructions.empty() && block.taken == kNoBlock; };
  for (auto index = static_cast<BlockIndex>(blocks.size()); index-- != 0;) {
    PlacedBlock& block = blocks[index];
    for (BlockIndex* target : {&block.taken, &block.next}) {
      if (*target != kNoBlock && *target > index && is_empty(blocks[*target])) *target = blocks[*target].next;
    }
    if (block.taken == block.next) block.taken = kNoBlock;
    const bool only_sets_exec =
        block.instructions.size() == 1 && sets_exec(block.instructions[0]) && block.taken == kNoBlock;
    if (only_sets_exec && ignores_exec(blocks[block.next])) block.instructions.clear();
  }
}

// Whether it does nothing, and little of it, when no lane is active.
bool is_harmless_without_lanes(const isa::Instruction& instruction) {
  const isa::OpInfo& info = isa::info(instruction.op);
  if (info.is_salu())
    return info.format != isa::Format::SOPP && info.format != isa::Format::SOPK && !info.has(isa::kBranch) &&
           instruction.op != M::s_swappc_b64 && instruction.op != M::s_sendmsg_rtn_b64;
  return info.is_vector() && !info.has(isa::kCrossLane | isa::kMatrix | isa::kCacheControl | isa::kLoad);
}

// A branch round a few instructions costs more than running them with no lanes.
void drop_short_skips(Blocks& blocks) {
  constexpr size_t kMaxInstructions = 3;
  for (BlockIndex index = 0; index < blocks.size(); ++index) {
    PlacedBlock& block = blocks[index];
    if (block.taken == kNoBlock || block.branch != M::s_cbranch_execz || block.next <= index) continue;
    const PlacedBlock& skipped = blocks[block.next];
    if (skipped.taken == kNoBlock && skipped.next == block.taken && skipped.instructions.size() <= kMaxInstructions &&
        std::ranges::all_of(skipped.instructions, is_harmless_without_lanes)) {
      block.taken = kNoBlock;
    }
  }
}

// The new index of each block that can be reached, and kNoBlock for the others.
std::vector<BlockIndex> number_reachable(const Blocks& blocks) {
  std::vector<BlockIndex> numbers(blocks.size(), kNoBlock);
  std::vector<BlockIndex> work = {0};
  while (!work.empty()) {
    const BlockIndex index = work.back();
    work.pop_back();
    if (index == kNoBlock || std::exchange(numbers[index], 0) == 0) continue;
    work.insert(work.end(), {blocks[index].taken, blocks[index].next});
  }
  BlockIndex count = 0;
  for (BlockIndex& number : numbers) {
    if (number != kNoBlock) number = count++;
  }
  return numbers;
}

void append_branch(AllocatedBlock& block, M op, BlockIndex target) {
  isa::Instruction branch{.op = op, .reference = target};
  if (!block.instructions.empty()) branch.location = block.instructions.back().location;
  block.instructions.push_back(branch);
}

}  // namespace

std::vector<AllocatedBlock> lay_out_branches(Blocks blocks) {
  skip_empty_blocks(blocks);
  drop_short_skips(blocks);
  const std::vector<BlockIndex> numbers = number_reachable(blocks);
  std::vector<AllocatedBlock> laid_out;
  for (BlockIndex index = 0; index < blocks.size(); ++index) {
    if (numbers[index] == kNoBlock) continue;
    PlacedBlock& block = blocks[index];
    AllocatedBlock& out = laid_out.emplace_back();
    out.instructions = std::move(block.instructions);
    const BlockIndex following = numbers[index] + 1;
    if (block.taken != kNoBlock) {
      // The way round a loop should take one branch, not two.
      if (numbers[block.taken] == following || block.next <= index) {
        std::swap(block.taken, block.next);
        block.branch = opposite(block.branch);
      }
      append_branch(out, block.branch, numbers[block.taken]);
      out.successors.push_back(numbers[block.taken]);
    }
    if (block.next == kNoBlock) continue;
    if (numbers[block.next] != following) append_branch(out, M::s_branch, numbers[block.next]);
    out.successors.push_back(numbers[block.next]);
  }
  split_at_labels(laid_out);
  return laid_out;
}

}  // namespace wavecc::machine
