// Builds the machine blocks and edges that a FlowPlan describes, and the EXEC mask code between them.
#pragma once

#include <functional>
#include <vector>

#include "ir/ir.h"
#include "isel/emitter.h"
#include "simt/flow_plan.h"

namespace wavecc::isel {

// The condition of a divergent branch, which is evaluated only once it is known what is needed of it.
struct LaneTest {
  // The lanes where it holds; or, with the flag, those where it does not. Inactive lanes' bits mean nothing.
  std::function<std::pair<Operand, bool>()> mask;
  // Leaves in EXEC only the lanes where it has this outcome, with one comparison. Empty if that cannot be done.
  std::function<void(bool outcome)> narrow_exec;
};

class ExecMasks {
 public:
  ExecMasks(const ir::Function& function, const simt::FlowPlan& plan, Emitter& emitter);

  // Blocks are started in order. Afterwards EXEC holds the block's lanes, and at least one.
  void start(ir::BlockId block);
  machine::BlockIndex body_of(ir::BlockId block) const { return blocks_[block].body; }

  // Each ends the current block, whose logical part has ended.
  void jump();
  void branch_on_scc(bool is_negated);
  void branch_on_lanes(const LaneTest& test);

 private:
  struct WaitingLanes {
    ir::BlockId target = 0;
    Operand mask;
  };
  // For the blocks that accumulate their lanes. One that is not listed has none yet.
  using Masks = SmallVector<WaitingLanes, 4>;

  struct Edge {
    machine::BlockIndex from = 0;
    bool is_taken = false;
    Masks masks;
  };
  struct BlockState {
    std::vector<Edge> incoming;
    machine::BlockIndex body = machine::kNoBlock;
    Operand saved_exec;
    SmallVector<ir::BlockId, 2> looping_masks;  // on a header: whose masks its first phis carry
  };

  void link(machine::BlockIndex from, bool is_taken, machine::BlockIndex to);
  void add_edge(bool is_taken, ir::BlockId target);
  Operand mask_for(const Masks& masks, ir::BlockId target) const;
  Operand add_mask_phi(ir::BlockId target);
  void merge_masks();
  void gather_lanes();
  void add_lanes(ir::BlockId target, Operand lanes);
  ir::BlockId next_stop(ir::BlockId target) const;
  void leave_for(ir::BlockId target);
  void close_loop(ir::BlockId header);
  Operand current_exec();
  void save_exec_if_wanted();
  Operand narrow_exec(const LaneTest& test, bool outcome, bool wants_old_exec);

  const ir::Function& function_;
  const simt::FlowPlan& plan_;
  Emitter& emitter_;
  std::vector<BlockState> blocks_;
  ir::BlockId current_ = 0;
  Masks masks_;
  Operand known_exec_;  // a temporary that equals EXEC, if there is one
};

}  // namespace wavecc::isel
