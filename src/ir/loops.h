// The forest of natural loops. A cycle with several entries is no loop until it has been made reducible.
#pragma once

#include <span>
#include <vector>

#include "ir/dominators.h"
#include "ir/ir.h"

namespace wavecc::ir {

using LoopId = uint32_t;
inline constexpr LoopId kNoLoop = UINT32_MAX;

struct Loop {
  BlockId header = kNoBlock;
  LoopId parent = kNoLoop;
  uint32_t depth = 1;
  bool is_innermost = true;
  BlockId preheader = kNoBlock;  // the one block that enters the loop, if it leads nowhere else
  BlockId latch = kNoBlock;      // the source of the back edge, if there is only one
  std::vector<BlockId> blocks;   // in reverse post-order, those of inner loops included
};

class LoopForest {
 public:
  LoopForest(const Function& function, const Dominators& dominators);

  // A loop comes before those inside it.
  std::span<const Loop> loops() const { return loops_; }
  size_t size() const { return loops_.size(); }
  const Loop& operator[](LoopId loop) const { return loops_[loop]; }

  // The innermost loop around a block. Leaves (kNoBlock) and blocks newer than the forest are in none.
  LoopId loop_of(BlockId block) const { return block < loop_of_.size() ? loop_of_[block] : kNoLoop; }
  uint32_t depth(BlockId block) const { return loop_of(block) == kNoLoop ? 0 : loops_[loop_of(block)].depth; }
  bool is_header(BlockId block) const { return loop_of(block) != kNoLoop && loops_[loop_of(block)].header == block; }
  bool contains(LoopId loop, BlockId block) const;
  bool is_reducible() const { return is_reducible_; }

 private:
  void claim_blocks(const Function& function, const Dominators& dominators, LoopId loop);
  void find_preheader_and_latch(const Function& function, LoopId loop);

  std::vector<Loop> loops_;
  std::vector<LoopId> loop_of_;
  bool is_reducible_ = true;
};

}  // namespace wavecc::ir
