#include "simt/routine.h"

#include <algorithm>
#include <utility>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "simt/calls.h"
#include "simt/collectives.h"
#include "simt/writer.h"
#include "support/error.h"

namespace wavecc::simt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::Op;
using ir::Value;

void start_new_block(Writer& writer) {
  const BlockId next = writer.create_block();
  writer.jump(next);
  writer.start(next);
}

Value write_cut(Writer& writer, const Instruction& cut) {
  const Value value = writer.insert(cut);
  start_new_block(writer);
  return value;
}

// Where a variable lies in its segment is a constant. From the entry, it reaches every segment without being carried.
void hoist_variable_offsets(ir::Function& kernel) {
  std::vector<Value> offsets;
  for (ir::Block& block : kernel.blocks) {
    std::erase_if(block.body, [&](Value value) {
      const Instruction& offset = kernel[value];
      if (offset.op != Op::SegmentOffset || !ir::has_property(kernel[offset.operands[0]].op, ir::kLeaf)) return false;
      offsets.push_back(value);
      return true;
    });
  }
  ir::Builder builder(kernel);
  builder.insert_at(0, 0);
  for (const Value offset : offsets) builder.place(offset);
}

}  // namespace

Routine::Routine(ir::Function function, const Waits& waits, std::optional<BlockId> first_conflict)
    : function_(std::move(function)), waits_(waits) {
  WAVECC_ASSERT(function_.is_kernel == first_conflict.has_value());
  if (function_.is_kernel) hoist_variable_offsets(function_);
  make_cuts(first_conflict);
  form_segments();
  find_live_values();
}

bool Routine::is_waiting_call(const Instruction& call) const {
  return call.op == Op::Call && (waits_.of_call(function_, call) & kAnyWait) != 0;
}

void Routine::make_cuts(std::optional<BlockId> first_conflict) {
  const ir::LoopForest loops(function_, ir::Dominators(function_));
  BlockId first = first_conflict.value_or(0);
  for (ir::LoopId loop = loops.loop_of(first); loop != ir::kNoLoop; loop = loops[loop].parent)
    first = loops[loop].header;
  // Outside loops, lockstep can last right up to the block's first cut.
  const bool splits_first = first_conflict && !loops.is_header(first);
  bool has_split_first = false;
  BlockId gathered = ir::kNoBlock;  // a block in which the whole warp is known to be together

  auto may_be_cut = [&](const Instruction& instruction) {
    return ir::is_sync(instruction.op) || instruction.op == Op::Matrix || is_waiting_call(instruction);
  };
  auto cut = [&](Writer& writer, Value, const Instruction& instruction) {
    const bool is_warp_sync = ir::has_property(instruction.op, ir::kWarpSync);
    const bool has_met = instruction.block == gathered && (is_warp_sync || instruction.op == Op::Matrix);
    if (instruction.block < first || has_met)
      return is_warp_sync ? write_collective(writer, instruction) : writer.insert(instruction);
    if (splits_first && instruction.block == first && !std::exchange(has_split_first, true)) start_new_block(writer);
    const bool gathers = instruction.op == Op::Matrix || (is_warp_sync && is_aligned(instruction));
    gathered = gathers ? instruction.block : ir::kNoBlock;
    if (instruction.op == Op::Matrix) {
      write_cut(writer, {.op = Op::WarpSync, .operands = {writer.i32(UINT32_MAX)}});
      return writer.insert(instruction);
    }
    if (instruction.op != Op::Call || function_[instruction.operands[0]].op == Op::FunctionAddress)
      return write_cut(writer, instruction);
    std::vector<uint32_t> targets = waits_.possible_callees(function_, instruction);
    std::erase_if(targets, [&](uint32_t target) { return (waits_.of_function(target) & kAnyWait) == 0; });
    return write_calls_by_target(writer, instruction, targets, [&](const Instruction& call) {
      return function_[call.operands[0]].op == Op::FunctionAddress ? write_cut(writer, call) : writer.insert(call);
    });
  };
  const std::vector<BlockId> new_numbers = expand_in_order(function_, may_be_cut, cut);
  WAVECC_ASSERT(has_split_first == splits_first);
  first_ = (new_numbers.empty() ? first : new_numbers[first]) + (splits_first ? 1 : 0);
}

Value Routine::cut_of(BlockId block) const {
  const std::vector<Value>& body = function_.blocks[block].body;
  if (block < first_ || body.size() < 2) return {};
  const Value last = body[body.size() - 2];
  const Instruction& cut = function_[last];
  const bool is_direct_call = cut.op == Op::Call && function_[cut.operands[0]].op == Op::FunctionAddress;
  return ir::is_sync(cut.op) || (is_direct_call && is_waiting_call(cut)) ? last : Value{};
}

bool Routine::needs_guard(BlockId block) const {
  const ir::Block& own = function_.blocks[block];
  const Value cut = cut_of(block);
  if (!cut) {
    if (block < first_ || own.successors.size() != 1 || own.successors[0] > block) return false;
    const std::optional<uint32_t> loop = segment_entered_at(own.successors[0]);
    return loop && segments_[*loop].waiting != Waiting::Never;
  }
  // Threads that have just passed a barrier together, or a sync with the same mask, are still together.
  const Value earlier = own.predecessors.size() == 1 ? cut_of(own.predecessors[0]) : Value{};
  if (!earlier) return true;
  return function_[earlier].op != Op::Barrier &&
         (function_[cut].op == Op::Barrier || function_[cut].operands[0] != function_[earlier].operands[0]);
}

size_t Routine::guard_count() const {
  size_t count = 0;
  for (BlockId block = first_; block < function_.blocks.size(); ++block) count += needs_guard(block) ? 1 : 0;
  return count;
}

std::optional<uint32_t> Routine::segment_entered_at(BlockId block) const {
  const uint32_t segment = segment_of_[block];
  if (segment == kNoSegment || segments_[segment].blocks.front() != block) return std::nullopt;
  return segment;
}

void Routine::form_segments() {
  const ir::Dominators dominators(function_);
  const ir::LoopForest loops(function_, dominators);
  const std::vector<Waiting> waiting = waits_.of_loops(function_, dominators, loops);
  const auto block_count = static_cast<BlockId>(function_.blocks.size());
  std::vector<bool> is_loop_cut(loops.size());
  for (BlockId block = first_; block < block_count; ++block) {
    const bool starts_wait = loops.is_header(block) && waiting[loops.loop_of(block)] != Waiting::Never;
    if (!starts_wait && !cut_of(block)) continue;
    for (ir::LoopId loop = loops.loop_of(block); loop != ir::kNoLoop; loop = loops[loop].parent)
      is_loop_cut[loop] = true;
  }
  auto cut_loop_of = [&](BlockId block) {
    ir::LoopId loop = loops.loop_of(block);
    while (loop != ir::kNoLoop && !is_loop_cut[loop]) loop = loops[loop].parent;
    return loop;
  };

  segment_of_.assign(block_count, kNoSegment);
  for (BlockId block = first_; block < block_count && !is_end_of_kernel(block); ++block) {
    const auto& predecessors = function_.blocks[block].predecessors;
    uint32_t segment = predecessors.empty() ? kNoSegment : segment_of_[std::ranges::min(predecessors)];
    for (const BlockId from : predecessors) {
      if (from >= block) continue;
      if (segment_of_[from] != segment || cut_of(from) || cut_loop_of(from) != cut_loop_of(block)) segment = kNoSegment;
    }
    if (segment == kNoSegment) {
      WAVECC_ASSERT(!loops.is_header(block) || is_loop_cut[loops.loop_of(block)]);
      segment = segments_.size();
      segments_.emplace_back().cut = predecessors.size() == 1 ? cut_of(predecessors[0]) : Value{};
    }
    segments_[segment].blocks.push_back(block);
    segment_of_[block] = segment;
  }
  for (ir::LoopId loop = 0; loop < loops.size(); ++loop) {
    if (!is_loop_cut[loop]) continue;
    const auto start = segments_.begin() + segment_of_[loops[loop].header];
    auto is_after = [&](const Segment& segment) { return segment.blocks.front() > loops[loop].latch; };
    start->loop_segments = std::find_if(start, segments_.end(), is_after) - start;
    start->waiting = waiting[loop];
  }
}

// What the lockstep part computes on the way to every segment stays where it is, and need not be carried.
void Routine::find_live_values() {
  const ir::Dominators dominators(function_);
  BlockId last_common = ir::kNoBlock;
  for (BlockId block = 0; block < first_; ++block) {
    for (const BlockId successor : function_.blocks[block].successors) {
      if (segment_of_[successor] == kNoSegment) continue;
      last_common = last_common == ir::kNoBlock ? block : dominators.common_dominator(last_common, block);
    }
  }
  auto is_carried = [&](const Instruction& source) {
    if (source.block == ir::kNoBlock) return source.op == Op::Parameter;
    return source.block >= first_ || !dominators.dominates(source.block, last_common);
  };

  std::vector<std::pair<Value, BlockId>> uses;
  for (BlockId block = first_; block < function_.blocks.size(); ++block) {
    for (const Value value : function_.blocks[block].body) {
      const Instruction& user = function_[value];
      for (size_t index = 0; index < user.operands.size(); ++index) {
        const BlockId place = user.op == Op::Phi ? function_.blocks[block].predecessors[index] : block;
        if (is_carried(function_[user.operands[index]])) uses.emplace_back(user.operands[index], place);
      }
      if (const std::optional<uint32_t> segment = segment_entered_at(block); segment && user.op == Op::Phi)
        segments_[*segment].live.push_back(value);
    }
  }
  std::ranges::sort(uses);
  std::vector<Value> last_live(function_.blocks.size());  // by block: the latest value that was found live on entry
  std::vector<BlockId> work;
  for (const auto& [value, place] : uses) {
    for (work = {place}; !work.empty();) {
      const BlockId block = work.back();
      work.pop_back();
      if (block < first_ || block == function_[value].block || std::exchange(last_live[block], value) == value)
        continue;
      if (const std::optional<uint32_t> segment = segment_entered_at(block)) segments_[*segment].live.push_back(value);
      work.insert(work.end(), function_.blocks[block].predecessors.begin(), function_.blocks[block].predecessors.end());
    }
  }
}

}  // namespace wavecc::simt
