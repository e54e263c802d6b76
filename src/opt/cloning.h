// Copies the blocks of loops.
#pragma once

#include <span>
#include <vector>

#include "ir/loops.h"
#include "opt/passes.h"

namespace wavecc::opt {

inline constexpr uint32_t kNoRegion = UINT32_MAX;

// Sends each value that is defined in one region (`region_of` a block) and used outside it through a new stack slot,
// so that the region can be copied or rewired freely. promote_stack_slots then puts phis wherever they are needed.
// A phi uses its operand at the end of the predecessor.
void demote_escaping_values(Function& function, std::span<const uint32_t> region_of);

// Gives a preheader a second way into its loop, through the new block that is returned, taken if `condition` holds.
BlockId branch_round(Function& function, BlockId preheader, BlockId header, Value condition);
// For a back edge that is to lead from `latch` to `copy` instead of to `header`: gives the copy's phis their operands.
void copy_phi_operands(Function& function, BlockId header, BlockId copy, BlockId latch);

// Gives a loop a copy, for the threads in which `condition` holds, and returns its header. No value may escape the
// loop.
BlockId copy_loop(Function& function, const Loop& loop, Value condition);

// Peels copies off the front of a region whose first block, the header, is its only entry. No value may escape it.
class Peeler {
 public:
  enum class Phis : uint8_t { Dropped, Kept };

  explicit Peeler(Function& function) : function_(function) {}

  // Leads the edge from `entry` to the header into a fresh copy, whose edges to the header and out of the region go
  // where the originals do. The copy's header has phis, each with the one operand, only if they are to be kept.
  void peel(std::span<const BlockId> region, BlockId entry, Phis header_phis = Phis::Dropped);

  // In the latest copy. What is outside the region stands for itself.
  Value copy_of(Value value) const {
    return value.index < values_.size() && values_[value.index] ? values_[value.index] : value;
  }
  BlockId copy_of(BlockId block) const {
    return block < blocks_.size() && blocks_[block] != kNoBlock ? blocks_[block] : block;
  }

 private:
  void copy_body(BlockId block, size_t first);
  void copy_edges(BlockId block, BlockId header);

  Function& function_;
  std::vector<Value> values_;
  std::vector<BlockId> blocks_;
  std::vector<BlockId> latest_region_;
};

}  // namespace wavecc::opt
