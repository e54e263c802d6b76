// How a wave walks a structured function, and which values are the same in all of its active lanes.
//
// The wave visits blocks in their order. Lanes that are bound for a later block than the wave's next one leave EXEC and
// wait there, and the wave never jumps over a block where lanes may be waiting. So a uniform branch stays a real one,
// any reducible graph runs without copying code, and lanes meet again at the first block that they have in common.
// Uniformity falls out of the same walk: a phi can differ between lanes only in a block where lanes wait.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/dominators.h"
#include "ir/ir.h"
#include "ir/loops.h"
#include "simt/lane_groups.h"

namespace wavecc::simt {

// Where a block's EXEC comes from.
enum class Gathering : uint8_t {
  None,        // no lane ever waits here, so EXEC is right as it is
  Accumulate,  // each edge adds its lanes to a mask
  Restore,     // all the lanes of an earlier block come here, so that block's EXEC is saved
  Discard,     // the end of a kernel, where EXEC does not matter
};

struct BlockPlan {
  Gathering gathering = Gathering::None;
  ir::BlockId restores = ir::kNoBlock;
  bool saves_exec = false;
  SmallVector<ir::BlockId, 4> waiting;  // the later blocks where lanes may wait while this one runs, ascending
};

class FlowPlan {
 public:
  // The plan that the code follows. What it calls uniform can be kept in scalar registers.
  FlowPlan(const ir::Function& function, unsigned wave_size);
  // The same walk as one group of lanes sees it: only lanes of that group are said to wait, or to differ.
  FlowPlan(const ir::Function& function, const LaneGroups& groups);

  const BlockPlan& operator[](ir::BlockId block) const { return blocks_[block]; }
  const ir::LoopForest& loops() const { return loops_; }

  bool is_divergent(ir::Value value, ir::BlockId used_in) const {
    return varying_bits_[value.index] != 0 || has_escaped(value, used_in);
  }
  // Whether the use is outside a loop that lanes leave on different trips. Each lane then needs the value of its own
  // last trip, which only a VGPR keeps.
  bool has_escaped(ir::Value value, ir::BlockId used_in) const;

 private:
  FlowPlan(const ir::Function& function, unsigned wave_size, const LaneGroups* groups);

  void distrust_loops_with_many_exits();
  void sweep();
  uint64_t find_varying_bits(ir::Value value) const;
  void follow_terminator(ir::BlockId block);
  void note_exit(ir::BlockId block, ir::BlockId target, bool branch_diverges);
  void send(SmallVector<ir::BlockId, 4> waiting, ir::BlockId target);
  void wait_at(SmallVector<ir::BlockId, 4>& waiting, ir::BlockId block);
  void find_restores();

  const ir::Function& function_;
  unsigned wave_size_;
  const LaneGroups* groups_;  // only while the plan is being made
  ir::Dominators dominators_;
  ir::LoopForest loops_;
  std::vector<BlockPlan> blocks_;
  std::vector<uint64_t> varying_bits_;
  std::vector<uint8_t> is_loop_divergent_;
  bool changed_ = false;
};

}  // namespace wavecc::simt
