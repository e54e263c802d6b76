#include "isel/exec_masks.h"

#include <algorithm>

namespace wavecc::isel {

using ir::BlockId;
using machine::BlockIndex;
using simt::BlockPlan;
using simt::FlowPlan;
using simt::Gathering;

ExecMasks::ExecMasks(const ir::Function& function, const FlowPlan& plan, Emitter& emitter)
    : function_(function), plan_(plan), emitter_(emitter), blocks_(function.blocks.size()) {}

void ExecMasks::link(BlockIndex from, bool is_taken, BlockIndex to) {
  std::vector<machine::Block>& blocks = emitter_.function().blocks;
  (is_taken ? blocks[from].taken : blocks[from].next) = to;
  blocks[to].linear_predecessors.push_back(from);
}

void ExecMasks::add_edge(bool is_taken, BlockId target) {
  blocks_[target].incoming.push_back({emitter_.block(), is_taken, masks_});
}

Operand ExecMasks::mask_for(const Masks& masks, BlockId target) const {
  const auto* found = std::ranges::find(masks, target, &WaitingLanes::target);
  return found != masks.end() ? found->mask : emitter_.constant_mask(false);
}

void ExecMasks::start(BlockId block) {
  current_ = block;
  known_exec_ = {};
  const ir::LoopForest& loops = plan_.loops();
  if (loops.is_header(block)) {
    const auto first_inner_temp = static_cast<machine::TempId>(emitter_.function().temps.size());
    emitter_.enter_loop(body_of(loops[loops.loop_of(block)].preheader), first_inner_temp);
  }
  const BlockIndex entry = emitter_.start_block(loops.depth(block));
  for (const Edge& edge : blocks_[block].incoming) link(edge.from, edge.is_taken, entry);
  merge_masks();
  if (plan_[block].gathering != Gathering::None) gather_lanes();

  blocks_[block].body = emitter_.block();
  for (const BlockId predecessor : function_.blocks[block].predecessors) {
    if (predecessor < block) emitter_.function().blocks.back().logical_predecessors.push_back(body_of(predecessor));
  }
}

Operand ExecMasks::add_mask_phi(BlockId target) {
  const Operand mask = emitter_.sgprs(emitter_.target().lane_mask_dwords());
  for (unsigned word = 0; word < mask.count; ++word) {
    machine::Phi& phi = emitter_.function().blocks.back().phis.emplace_back();
    phi.dst = mask.word(word);
    for (const Edge& edge : blocks_[current_].incoming) {
      phi.sources.push_back({edge.from, words_of(mask_for(edge.masks, target))[word]});
    }
  }
  return mask;
}

void ExecMasks::merge_masks() {
  BlockState& state = blocks_[current_];
  const ir::LoopForest& loops = plan_.loops();
  SmallVector<BlockId, 4> targets = plan_[current_].waiting;
  targets.push_back(current_);
  masks_.clear();
  for (const BlockId target : targets) {
    if (plan_[target].gathering != Gathering::Accumulate) continue;
    const bool grows_in_loop =
        loops.is_header(current_) && std::ranges::any_of(function_.blocks[target].predecessors, [&](BlockId source) {
          return source >= current_ && source <= loops[loops.loop_of(current_)].latch;
        });
    if (grows_in_loop) state.looping_masks.push_back(target);
    const Operand first = mask_for(state.incoming.front().masks, target);
    const bool differs =
        std::ranges::any_of(state.incoming, [&](const Edge& edge) { return mask_for(edge.masks, target) != first; });
    masks_.push_back({target, grows_in_loop || differs ? add_mask_phi(target) : first});
  }
  state.incoming = {};
}

// This takes a block of its own, so that everything in the body, phi copies included, sees the new EXEC.
void ExecMasks::gather_lanes() {
  const BlockPlan& plan = plan_[current_];
  const BlockIndex entry = emitter_.block();
  if (plan.gathering != Gathering::Discard) {
    known_exec_ = plan.gathering == Gathering::Restore ? blocks_[plan.restores].saved_exec : mask_for(masks_, current_);
    emitter_.salu_to(emitter_.exec(), emitter_.for_wave(kMaskMove), known_exec_);
  }
  if (plan.gathering == Gathering::Accumulate && !plan.waiting.empty()) {
    emitter_.function().blocks[entry].branch = isa::Op::s_cbranch_execz;
    add_edge(/*is_taken=*/true, plan.waiting.front());
  }
  link(entry, /*is_taken=*/false, emitter_.start_block(plan_.loops().depth(current_)));
}

void ExecMasks::add_lanes(BlockId target, Operand lanes) {
  auto* found = std::ranges::find(masks_, target, &WaitingLanes::target);
  if (found != masks_.end() && !found->mask.is_constant()) {
    found->mask = emitter_.mask_op(kMaskOr, found->mask, lanes);
    return;
  }
  if (lanes.is_exec()) lanes = current_exec();
  if (found != masks_.end()) {
    found->mask = lanes;
  } else {
    masks_.push_back({target, lanes});
  }
}

Operand ExecMasks::current_exec() {
  if (known_exec_.is_none()) known_exec_ = emitter_.mask_op(kMaskMove, emitter_.exec());
  return known_exec_;
}

void ExecMasks::save_exec_if_wanted() {
  if (plan_[current_].saves_exec) blocks_[current_].saved_exec = current_exec();
}

BlockId ExecMasks::next_stop(BlockId target) const {
  const auto& waiting = plan_[current_].waiting;
  return waiting.empty() ? target : std::min(waiting.front(), target);
}

void ExecMasks::leave_for(BlockId target) {
  if (plan_[target].gathering == Gathering::Accumulate) add_lanes(target, emitter_.exec());
  add_edge(/*is_taken=*/false, next_stop(target));
}

void ExecMasks::close_loop(BlockId header) {
  link(emitter_.block(), /*is_taken=*/false, body_of(header));
  machine::Block& block = emitter_.function().blocks[body_of(header)];
  block.logical_predecessors.push_back(emitter_.block());
  size_t phi = 0;
  for (const BlockId target : blocks_[header].looping_masks) {
    for (const Operand word : words_of(mask_for(masks_, target))) {
      block.phis[phi++].sources.push_back({emitter_.block(), word});
    }
  }
  emitter_.leave_loop();
}

void ExecMasks::jump() {
  const BlockId target = function_.blocks[current_].successors[0];
  save_exec_if_wanted();
  if (target <= current_) {
    close_loop(target);
  } else {
    leave_for(target);
  }
}

// An edge that has mask work to do gets a block for it. So does one that would be the second to the same place.
void ExecMasks::branch_on_scc(bool is_negated) {
  save_exec_if_wanted();
  const auto& successors = function_.blocks[current_].successors;
  const BlockIndex body = emitter_.block();
  emitter_.function().blocks[body].branch = is_negated ? isa::Op::s_cbranch_scc0 : isa::Op::s_cbranch_scc1;
  const Masks masks = masks_;
  const Operand known_exec = known_exec_;
  for (const bool is_taken : {true, false}) {
    const BlockId target = successors[is_taken ? 0 : 1];
    masks_ = masks;
    known_exec_ = known_exec;
    if (plan_[target].gathering == Gathering::None) {
      blocks_[target].incoming.push_back({body, is_taken, masks_});
    } else {
      link(body, is_taken, emitter_.start_block(plan_.loops().depth(current_)));
      leave_for(target);
    }
  }
}

// Returns what EXEC was, if that is wanted.
Operand ExecMasks::narrow_exec(const LaneTest& test, bool outcome, bool wants_old_exec) {
  constexpr MaskOp kAndSaving = {isa::Op::s_and_saveexec_b32, isa::Op::s_and_saveexec_b64};
  constexpr MaskOp kAndNotSaving = {isa::Op::s_and_not0_saveexec_b32, isa::Op::s_and_not0_saveexec_b64};
  if (test.narrow_exec) {
    const Operand old_exec = wants_old_exec ? current_exec() : Operand{};
    test.narrow_exec(outcome);
    return old_exec;
  }
  const auto [mask, is_negated] = test.mask();
  const bool keeps_set_lanes = outcome != is_negated;
  const MaskOp saving = keeps_set_lanes ? kAndSaving : kAndNotSaving;
  if (wants_old_exec && known_exec_.is_none() && isa::is_available(emitter_.for_wave(saving), emitter_.target()))
    return emitter_.mask_op(saving, mask);
  if (wants_old_exec) current_exec();
  emitter_.salu_to(emitter_.exec(), emitter_.for_wave(keeps_set_lanes ? kMaskAnd : kMaskAndNot), emitter_.exec(), mask);
  return known_exec_;
}

void ExecMasks::branch_on_lanes(const LaneTest& test) {
  const auto& successors = function_.blocks[current_].successors;
  const auto [first, second] = std::minmax(successors[0], successors[1]);
  const bool second_accumulates = plan_[second].gathering == Gathering::Accumulate;
  const Operand old_exec = narrow_exec(test, first == successors[0], second_accumulates || plan_[current_].saves_exec);
  known_exec_ = {};
  blocks_[current_].saved_exec = old_exec;
  if (second_accumulates) add_lanes(second, emitter_.mask_op(kMaskAndNot, old_exec, emitter_.exec()));
  if (plan_[first].gathering == Gathering::None) {
    emitter_.function().blocks[emitter_.block()].branch = isa::Op::s_cbranch_execz;
    add_edge(/*is_taken=*/true, next_stop(second));
  }
  leave_for(first);
}

}  // namespace wavecc::isel
