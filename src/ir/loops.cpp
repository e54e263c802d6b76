#include "ir/loops.h"

namespace wavecc::ir {

LoopForest::LoopForest(const Function& function, const Dominators& dominators)
    : loop_of_(function.blocks.size(), kNoLoop) {
  for (const BlockId block : dominators.order()) {
    bool has_back_edge = false;
    for (const BlockId predecessor : function.blocks[block].predecessors) {
      if (!dominators.is_reachable(predecessor) || dominators.order_index(predecessor) < dominators.order_index(block))
        continue;
      has_back_edge |= dominators.dominates(block, predecessor);
      is_reducible_ &= dominators.dominates(block, predecessor);
    }
    if (has_back_edge) loops_.emplace_back().header = block;
  }
  for (LoopId loop = loops_.size(); loop-- > 0;) claim_blocks(function, dominators, loop);
  for (const BlockId block : dominators.order())
    for (LoopId loop = loop_of_[block]; loop != kNoLoop; loop = loops_[loop].parent)
      loops_[loop].blocks.push_back(block);
  for (LoopId loop = 0; loop < loops_.size(); ++loop) {
    if (loops_[loop].parent != kNoLoop) loops_[loop].depth = loops_[loops_[loop].parent].depth + 1;
    find_preheader_and_latch(function, loop);
  }
}

bool LoopForest::contains(LoopId loop, BlockId block) const {
  LoopId around = loop_of(block);
  while (around != kNoLoop && around > loop) around = loops_[around].parent;
  return around == loop;
}

// Walks backwards from the back edges. Inner loops have their blocks already, and are stepped over whole.
void LoopForest::claim_blocks(const Function& function, const Dominators& dominators, LoopId loop) {
  const BlockId header = loops_[loop].header;
  SmallVector<BlockId, 32> work;
  auto follow_predecessors = [&](BlockId block) {
    for (const BlockId predecessor : function.blocks[block].predecessors)
      if (dominators.dominates(header, predecessor)) work.push_back(predecessor);
  };
  loop_of_[header] = loop;
  follow_predecessors(header);
  while (!work.empty()) {
    const BlockId block = work.back();
    work.pop_back();
    LoopId inner = loop_of_[block];
    if (inner == kNoLoop) {
      loop_of_[block] = loop;
      follow_predecessors(block);
      continue;
    }
    while (loops_[inner].parent != kNoLoop) inner = loops_[inner].parent;
    if (inner == loop) continue;
    loops_[inner].parent = loop;
    loops_[loop].is_innermost = false;
    follow_predecessors(loops_[inner].header);
  }
}

void LoopForest::find_preheader_and_latch(const Function& function, LoopId loop) {
  SmallVector<BlockId, 2> inside;
  SmallVector<BlockId, 2> outside;
  for (const BlockId predecessor : function.blocks[loops_[loop].header].predecessors)
    (contains(loop, predecessor) ? inside : outside).push_back(predecessor);
  if (inside.size() == 1) loops_[loop].latch = inside[0];
  if (outside.size() == 1 && function.blocks[outside[0]].successors.size() == 1) loops_[loop].preheader = outside[0];
}

}  // namespace wavecc::ir
