// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).
#include "ir/dominators.h"

#include "ir/cfg.h"

namespace wavecc::ir {

Dominators::Dominators(const Function& function)
    : order_(reverse_post_order(function)), tree_order_(order_.size()), nodes_(function.blocks.size()) {
  for (size_t i = 0; i < order_.size(); ++i) nodes_[order_[i]].order_index = i;
  find_parents(function);
  number_tree();
}

BlockId Dominators::common_dominator(BlockId first, BlockId second) const {
  while (first != second) {
    BlockId& later = order_index(first) > order_index(second) ? first : second;
    later = parent(later);
  }
  return first;
}

void Dominators::find_parents(const Function& function) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const BlockId block : order().subspan(1)) {
      BlockId found = kNoBlock;
      for (const BlockId predecessor : function.blocks[block].predecessors) {
        if (predecessor != 0 && parent(predecessor) == kNoBlock) continue;
        found = found == kNoBlock ? predecessor : common_dominator(found, predecessor);
      }
      changed |= found != parent(block);
      nodes_[block].parent = found;
    }
  }
}

void Dominators::number_tree() {
  for (size_t i = order_.size(); i-- > 0;) {
    Node& node = nodes_[order_[i]];
    ++node.subtree_size;
    if (node.parent != kNoBlock) nodes_[node.parent].subtree_size += node.subtree_size;
  }
  std::vector<uint32_t> next_child_index(nodes_.size());
  for (const BlockId block : order_) {
    Node& node = nodes_[block];
    node.tree_index = 0;
    if (node.parent != kNoBlock) {
      node.depth = depth(node.parent) + 1;
      node.tree_index = next_child_index[node.parent];
      next_child_index[node.parent] += node.subtree_size;
    }
    next_child_index[block] = node.tree_index + 1;
    tree_order_[node.tree_index] = block;
  }
}

}  // namespace wavecc::ir
