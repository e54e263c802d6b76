#include "isel/spin_loops.h"

#include <algorithm>
#include <vector>

#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "isel/false_edge.h"

namespace wavecc::isel {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

bool may_release(const ir::Instruction& instruction) {
  if (instruction.op == Op::Store) return instruction.has(ir::kVolatile);
  return ir::has_property(instruction.op, ir::kAtomic) && instruction.op != Op::AtomicLoad;
}

// These must not run for some lanes early and for the others later.
bool needs_whole_warp(const ir::Instruction& instruction) {
  return ir::has_property(instruction.op, ir::kConvergent) && instruction.op != Op::Call &&
         instruction.op != Op::FirstLane;
}

class SpinLoops {
 public:
  explicit SpinLoops(const ir::Function& function)
      : function_(function), dominators_(function), loops_(function, dominators_) {}

  std::vector<BlockId> headers() const {
    std::vector<BlockId> found;
    for (ir::LoopId loop = 0; loop < loops_.size(); ++loop) {
      if (waits(loop)) found.push_back(loops_[loop].header);
    }
    std::ranges::sort(found, {}, [&](BlockId header) { return dominators_.order_index(header); });
    return found;
  }

  BlockId latch_of(BlockId header) const { return loops_[loops_.loop_of(header)].latch; }

  // The last release in each block that follows the loop, up to the first operation that needs the whole warp.
  std::vector<Value> releases_after(BlockId header) const {
    const ir::LoopId loop = loops_.loop_of(header);
    const ir::LoopId parent = loops_[loop].parent;
    std::vector<bool> is_beyond(function_.blocks.size());
    std::vector<Value> releases;
    for (const BlockId block : dominators_.order()) {
      if (!dominators_.dominates(header, block) || loops_.contains(loop, block)) continue;
      bool is_too_late =
          (parent != ir::kNoLoop && !loops_.contains(parent, block)) ||
          (loops_.is_header(block) && has_warp_operation(loops_.loop_of(block))) ||
          std::ranges::any_of(function_.blocks[block].predecessors, [&](BlockId from) { return is_beyond[from]; });
      Value last;
      for (const Value value : function_.blocks[block].body) {
        is_too_late |= needs_whole_warp(function_[value]);
        if (!is_too_late && may_release(function_[value])) last = value;
      }
      is_beyond[block] = is_too_late;
      if (last) releases.push_back(last);
    }
    return releases;
  }

 private:
  bool has_warp_operation(ir::LoopId loop) const {
    return std::ranges::any_of(loops_[loop].blocks, [&](BlockId block) {
      return std::ranges::any_of(function_.blocks[block].body,
                                 [&](Value value) { return needs_whole_warp(function_[value]); });
    });
  }

  // A loop that counts up, probes a table or retries an update with fresh operands ends without anyone's help.
  bool polls(ir::LoopId loop, const ir::Instruction& read) const {
    const bool counts = (read.op == Op::AtomicAdd || read.op == Op::AtomicSubtract) &&
                        (function_[read.operands[1]].op != Op::Constant || function_[read.operands[1]].immediate != 0);
    const bool is_fresh = ir::has_property(read.op, ir::kAtomic) || (read.op == Op::Load && read.has(ir::kVolatile));
    return is_fresh && !counts &&
           std::ranges::none_of(read.operands, [&](Value operand) { return varies(loop, operand, 4); });
  }

  bool varies(ir::LoopId loop, Value value, unsigned depth) const {
    const ir::Instruction& instruction = function_[value];
    if (instruction.block == ir::kNoBlock || !loops_.contains(loop, instruction.block)) return false;
    if (instruction.op == Op::Phi || depth == 0) return true;
    return std::ranges::any_of(instruction.operands, [&](Value operand) { return varies(loop, operand, depth - 1); });
  }

  bool depends_on_polling(ir::LoopId loop, Value value, unsigned depth) const {
    const ir::Instruction& instruction = function_[value];
    if (instruction.block == ir::kNoBlock || !loops_.contains(loop, instruction.block) || depth == 0) return false;
    return polls(loop, instruction) || std::ranges::any_of(instruction.operands, [&](Value operand) {
             return depends_on_polling(loop, operand, depth - 1);
           });
  }

  bool waits(ir::LoopId loop) const {
    constexpr unsigned kDeepestCondition = 7;
    const bool branches_on_polling = std::ranges::any_of(loops_[loop].blocks, [&](BlockId block) {
      return loops_.loop_of(block) == loop &&
             depends_on_polling(loop, ir::terminator(function_, block), kDeepestCondition);
    });
    return branches_on_polling && !has_warp_operation(loop);
  }

  const ir::Function& function_;
  ir::Dominators dominators_;
  ir::LoopForest loops_;
};

// A new latch, with a phi for each value that goes round the loop, so that more edges can lead to it.
BlockId add_open_latch(ir::Function& function, BlockId latch, BlockId header) {
  const BlockId open = ir::split_edge(function, latch, header);
  const size_t index = ir::predecessor_index(function, header, open);
  for (const Value phi : ir::phis(function, header)) {
    const Value merged = function.create(
        {.op = Op::Phi, .type = function[phi].type, .block = open, .operands = {function[phi].operands[index]}});
    function.blocks[open].body.insert(function.blocks[open].body.begin(), merged);
    function[phi].operands[index] = merged;
  }
  return open;
}

}  // namespace

void extend_spin_loops(ir::Function& function) {
  if (std::ranges::none_of(function.instructions, may_release)) return;
  std::vector<BlockId> headers = SpinLoops(function).headers();
  for (; !headers.empty(); headers.pop_back()) {
    const SpinLoops analysis(function);
    const std::vector<Value> releases = analysis.releases_after(headers.back());
    if (releases.empty()) continue;
    const BlockId latch = add_open_latch(function, analysis.latch_of(headers.back()), headers.back());
    for (const Value release : releases) {
      const BlockId block = function[release].block;
      const std::vector<Value>& body = function.blocks[block].body;
      add_false_edge(function, block, std::ranges::find(body, release) - body.begin() + 1, latch);
    }
  }
}

}  // namespace wavecc::isel
