#include "simt/flow_plan.h"

#include <algorithm>
#include <utility>

#include "ir/assembly.h"
#include "ir/cfg.h"

namespace wavecc::simt {

using ir::BlockId;
using ir::LoopId;
using ir::Op;
using ir::Value;

namespace {

bool insert_sorted(SmallVector<BlockId, 4>& blocks, BlockId block) {
  const size_t place = std::ranges::lower_bound(blocks, block) - blocks.begin();
  if (place < blocks.size() && blocks[place] == block) return false;
  blocks.push_back(block);
  std::rotate(blocks.begin() + place, blocks.end() - 1, blocks.end());
  return true;
}

bool differs_by_lane(const ir::Instruction& instruction, unsigned wave_size) {
  switch (instruction.op) {
    case Op::ThreadId:
    case Op::LaneId:
    case Op::WaveLane:
    case Op::RankInWave:
    case Op::Matrix:
    case Op::QuadProduct:
    case Op::Call:
    case Op::Parameter:
      return true;
    case Op::Assembly:
    case Op::PureAssembly:
      return !ir::assembly_numbered(instruction.immediate).is_uniform();
    case Op::Ballot:
      return wave_size > ir::kWarpSize;
    case Op::Load:  // one address is another word for each lane in private memory
      return instruction.space == ir::AddressSpace::Private || instruction.space == ir::AddressSpace::Generic;
    default:
      return ir::has_property(instruction.op, ir::kAtomic);
  }
}

}  // namespace

FlowPlan::FlowPlan(const ir::Function& function, unsigned wave_size) : FlowPlan(function, wave_size, nullptr) {}

FlowPlan::FlowPlan(const ir::Function& function, const LaneGroups& groups) : FlowPlan(function, 0, &groups) {}

FlowPlan::FlowPlan(const ir::Function& function, unsigned wave_size, const LaneGroups* groups)
    : function_(function),
      wave_size_(wave_size),
      groups_(groups),
      dominators_(function),
      loops_(function, dominators_),
      blocks_(function.blocks.size()),
      varying_bits_(function.value_count()),
      is_loop_divergent_(loops_.size()) {
  for (const auto& [immediate, leaf] : function.leaves) {
    varying_bits_[leaf.index] = function[leaf].op == Op::Parameter ? kAllBitsVary : 0;
  }
  if (groups == nullptr) distrust_loops_with_many_exits();
  do {
    changed_ = false;
    sweep();
  } while (changed_ && loops_.size() != 0);
  if (groups == nullptr) find_restores();
  groups_ = nullptr;
}

bool FlowPlan::has_escaped(Value value, BlockId used_in) const {
  for (LoopId loop = loops_.loop_of(function_[value].block); loop != ir::kNoLoop; loop = loops_[loop].parent) {
    if (used_in >= loops_[loop].header && used_in <= loops_[loop].latch) return false;
    if (is_loop_divergent_[loop] != 0) return true;
  }
  return false;
}

// With three exits, the wave can pass from one of them through a block that only the other two lead to. An SGPR that
// is set in the loop would be undefined on that path, so such values leave in VGPRs too.
void FlowPlan::distrust_loops_with_many_exits() {
  std::vector<unsigned> exits(loops_.size());
  for (BlockId block = 0; block < function_.blocks.size(); ++block) {
    for (const BlockId successor : function_.blocks[block].successors) {
      for (LoopId loop = loops_.loop_of(block); loop != ir::kNoLoop && successor > loops_[loop].latch;
           loop = loops_[loop].parent) {
        if (++exits[loop] >= 3) is_loop_divergent_[loop] = 1;
      }
    }
  }
}

void FlowPlan::sweep() {
  for (BlockId block = 0; block < function_.blocks.size(); ++block) {
    for (const Value value : function_.blocks[block].body) {
      uint64_t& bits = varying_bits_[value.index];
      if (bits == kAllBitsVary) continue;
      const uint64_t more = find_varying_bits(value) & ~bits;
      bits |= more;
      changed_ |= more != 0;
    }
    follow_terminator(block);
  }
}

uint64_t FlowPlan::find_varying_bits(Value value) const {
  const ir::Instruction& instruction = function_[value];
  const Op op = instruction.op;
  if (op == Op::Phi && blocks_[instruction.block].gathering != Gathering::None) return kAllBitsVary;
  if (groups_ != nullptr) {
    SmallVector<uint64_t, 4> operands;
    for (const Value operand : instruction.operands)
      operands.push_back(has_escaped(operand, instruction.block) ? kAllBitsVary : varying_bits_[operand.index]);
    return groups_->varying_bits(value, operands);
  }
  if (differs_by_lane(instruction, wave_size_)) return kAllBitsVary;
  if (op == Op::Ballot || op == Op::FirstLane || op == Op::LastLane || op == Op::AnyInWave) return 0;
  if (op == Op::WaveBallot || ir::is_assembly(op)) return 0;
  if (op == Op::Shuffle || op == Op::WaveShuffle)
    return is_divergent(instruction.operands[0], instruction.block) ? kAllBitsVary : 0;
  auto differs = [&](Value operand) { return is_divergent(operand, instruction.block); };
  return std::ranges::any_of(instruction.operands, differs) ? kAllBitsVary : 0;
}

void FlowPlan::follow_terminator(BlockId block) {
  const auto& successors = function_.blocks[block].successors;
  SmallVector<BlockId, 4> waiting = blocks_[block].waiting;
  const bool diverges = successors.size() == 2 && varying_bits_[ir::terminator(function_, block).index] != 0;
  for (const BlockId successor : successors) note_exit(block, successor, diverges);
  if (diverges) wait_at(waiting, std::ranges::max(successors));
  for (const BlockId successor : successors) {
    if (!diverges || successor == std::ranges::min(successors)) send(waiting, successor);
  }
  // A block that no lane turns out to need is skipped.
  if (diverges || (blocks_[block].gathering != Gathering::None && !waiting.empty())) send(waiting, waiting.front());
}

void FlowPlan::note_exit(BlockId block, BlockId target, bool branch_diverges) {
  const auto& waiting = blocks_[block].waiting;
  for (LoopId loop = loops_.loop_of(block); loop != ir::kNoLoop && target > loops_[loop].latch;
       loop = loops_[loop].parent) {
    const bool others_stay = branch_diverges || (!waiting.empty() && waiting.front() <= loops_[loop].latch);
    if (others_stay && std::exchange(is_loop_divergent_[loop], 1) == 0) changed_ = true;
  }
}

void FlowPlan::wait_at(SmallVector<BlockId, 4>& waiting, BlockId block) {
  insert_sorted(waiting, block);
  changed_ |= std::exchange(blocks_[block].gathering, Gathering::Accumulate) == Gathering::None;
}

// The active lanes are bound for `target`; the wave goes there unless lanes wait before it.
void FlowPlan::send(SmallVector<BlockId, 4> waiting, BlockId target) {
  if (!waiting.empty() && waiting.front() < target) {
    wait_at(waiting, target);
    target = waiting.front();
  }
  for (const BlockId block : waiting) {
    if (block != target) changed_ |= insert_sorted(blocks_[target].waiting, block);
  }
}

// If no edge from a block's dominator onwards jumps over it, every lane that was in the dominator arrives.
void FlowPlan::find_restores() {
  std::vector<std::pair<BlockId, BlockId>> open_edges;  // source and target, by source
  for (BlockId block = 0; block < function_.blocks.size(); ++block) {
    while (!open_edges.empty() && open_edges.back().second <= block) open_edges.pop_back();
    if (blocks_[block].gathering != Gathering::None) {
      BlockId above = dominators_.parent(block);
      for (LoopId loop = loops_.loop_of(above); loop != ir::kNoLoop && block > loops_[loop].latch;
           loop = loops_[loop].parent) {
        above = loops_[loop].preheader;
      }
      if (function_.is_kernel && function_.blocks[block].successors.empty()) {
        blocks_[block].gathering = Gathering::Discard;
      } else if (open_edges.empty() || open_edges.back().first < above) {
        blocks_[block].gathering = Gathering::Restore;
        blocks_[block].restores = above;
        blocks_[above].saves_exec = true;
      }
    }
    const auto& successors = function_.blocks[block].successors;
    if (!successors.empty()) open_edges.emplace_back(block, std::ranges::max(successors));
  }
}

}  // namespace wavecc::simt
