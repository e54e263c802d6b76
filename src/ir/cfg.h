// Reading and editing a function's control-flow graph. Edits keep predecessors, successors and phis in step.
#pragma once

#include <span>
#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

// The span does not survive a change to the block's body.
std::span<const Value> phis(const Function& function, BlockId block);
inline Value terminator(const Function& function, BlockId block) { return function.blocks[block].body.back(); }
// Which of `block`'s predecessors, and so which operand of its phis, `predecessor` is.
size_t predecessor_index(const Function& function, BlockId block, BlockId predecessor);
Value incoming_value(const Function& function, Value phi, BlockId predecessor);

BlockId add_block(Function& function);
// The caller gives the phis of `to` their new last operand.
void add_edge(Function& function, BlockId from, BlockId to);
// Drops one predecessor and its phi operands. The predecessor's own successors are left to the caller.
void remove_predecessor(Function& function, BlockId block, BlockId predecessor);
// A branch that loses an edge becomes a jump, and a jump becomes `unreachable`.
void remove_edge(Function& function, BlockId from, BlockId to);
// `from` must not lead to `new_to` already. The caller gives the phis of `new_to` their new last operand.
void redirect_edge(Function& function, BlockId from, BlockId old_to, BlockId new_to);
// The edges that left `from` now leave `to`, which had none. Terminators are left to the caller.
void move_successors(Function& function, BlockId from, BlockId to);

// Puts a new block on the edge.
BlockId split_edge(Function& function, BlockId from, BlockId to);
// Moves the instructions from `index` on, and the outgoing edges, to a new block. The old one is left unterminated.
BlockId split_block(Function& function, BlockId block, size_t index);
// Leads these predecessors through a new block, with phis there for the values in which they differ.
BlockId merge_predecessors(Function& function, BlockId block, std::span<const BlockId> predecessors);

// The reachable blocks, each before its successors except along back edges, first successors first.
std::vector<BlockId> reverse_post_order(const Function& function);
// Keeps only the blocks in `order`, and renumbers them by their place in it. No kept block may lead to another kind.
void reorder_blocks(Function& function, std::span<const BlockId> order);
// Also renumbers the remaining blocks in reverse post-order.
void remove_unreachable_blocks(Function& function);

// Collects "use this value in place of that one", to be applied to a function in one sweep.
class Replacements {
 public:
  void replace(Value old_value, Value new_value);
  bool empty() const { return targets_.empty(); }
  bool is_replaced(Value value) const { return value.index < targets_.size() && targets_[value.index]; }
  Value resolve(Value value) const {
    while (is_replaced(value)) value = targets_[value.index];
    return value;
  }
  void resolve_operands(Instruction& instruction) const {
    for (Value& operand : instruction.operands) operand = resolve(operand);
  }
  // Rewrites every operand, takes the replaced instructions out of their blocks, and forgets them.
  void apply(Function& function);

 private:
  std::vector<Value> targets_;
};

// How many operands of instructions in blocks name each value.
std::vector<uint32_t> count_uses(const Function& function);
// Drops the instructions that are in no block, and the unused leaves and stack slots. Renumbers values.
void compact_values(Function& function);

}  // namespace wavecc::ir
