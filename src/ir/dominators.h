// The dominator tree of a function's reachable blocks.
#pragma once

#include <span>
#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

class Dominators {
 public:
  explicit Dominators(const Function& function);

  // The reachable blocks in reverse post-order, and a block's place in it.
  std::span<const BlockId> order() const { return order_; }
  uint32_t order_index(BlockId block) const { return nodes_[block].order_index; }
  // The same blocks with each subtree unbroken. This too puts a block after its predecessors, back edges aside.
  std::span<const BlockId> tree_order() const { return tree_order_; }
  bool is_reachable(BlockId block) const { return nodes_[block].order_index != kNoBlock; }

  // kNoBlock for the entry.
  BlockId parent(BlockId block) const { return nodes_[block].parent; }
  uint32_t depth(BlockId block) const { return nodes_[block].depth; }
  // A block dominates itself.
  bool dominates(BlockId above, BlockId below) const {
    return nodes_[below].tree_index - nodes_[above].tree_index < nodes_[above].subtree_size;
  }
  BlockId common_dominator(BlockId first, BlockId second) const;

 private:
  struct Node {
    BlockId parent = kNoBlock;
    uint32_t order_index = kNoBlock;
    uint32_t tree_index = kNoBlock;
    uint32_t subtree_size = 0;
    uint32_t depth = 0;
  };

  void find_parents(const Function& function);
  void number_tree();

  std::vector<BlockId> order_;
  std::vector<BlockId> tree_order_;
  std::vector<Node> nodes_;
};

}  // namespace wavecc::ir
