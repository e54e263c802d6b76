// Runs short pure arms of a branch unconditionally and selects among their results. Setting and restoring the mask of
// active lanes takes several instructions, and a wave whose lanes disagree runs both arms anyway.
#include <algorithm>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "opt/addresses.h"
#include "opt/cost.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

constexpr unsigned kMaxArmCost = 8;
constexpr unsigned kMaxSelects = 8;

class IfConverter {
 public:
  IfConverter(Function& function, const Module& module) : function_(function), module_(module), builder_(function) {}

  // Inner branches come later in the order, so going backwards converts them first.
  bool run() {
    bool changed = false;
    for (BlockId block = function_.blocks.size(); block-- > 0;)
      while (function_.blocks[block].successors.size() == 2 && convert(block)) changed = true;
    if (changed) remove_unreachable_blocks(function_);
    return changed;
  }

 private:
  bool convert(BlockId block) {
    builder_.insert_before_terminator(block);
    builder_.set_location(function_[terminator(function_, block)].location);
    const BlockId first = function_.blocks[block].successors[0];
    const BlockId second = function_.blocks[block].successors[1];
    const bool is_first_cheap = is_cheap_arm(block, first);
    const bool is_second_cheap = is_cheap_arm(block, second);
    if (is_first_cheap && is_second_cheap && function_.blocks[first].successors.size() == 1 &&
        function_.blocks[first].successors == function_.blocks[second].successors)
      return convert_diamond(block, first, second);
    return (is_first_cheap && absorb_arm(block, first, second)) ||
           (is_second_cheap && absorb_arm(block, second, first));
  }

  bool is_cheap_arm(BlockId block, BlockId arm) const {
    const Block& code = function_.blocks[arm];
    if (code.predecessors.size() != 1 || arm == block) return false;
    unsigned cost = 0;
    for (size_t i = 0; i + 1 < code.body.size() && cost <= kMaxArmCost; ++i) {
      const Instruction& instruction = function_[code.body[i]];
      const bool is_safe_load = instruction.op == Op::Load && instruction.space == AddressSpace::Constant &&
                                is_safe_to_speculate(module_, function_, instruction, instruction.operands[0]);
      if (!has_property(instruction.op, kPure) && !is_safe_load) return false;
      cost += cost_of(function_, instruction);
    }
    return cost <= kMaxArmCost;
  }

  bool can_select(BlockId join, BlockId first, BlockId second) const {
    auto is_slot = [&](Value value) { return function_[underlying_pointer(function_, value)].op == Op::StackAddress; };
    unsigned selects = 0;
    for (const Value phi : phis(function_, join)) {
      const Value x = incoming_value(function_, phi, first);
      const Value y = incoming_value(function_, phi, second);
      if (x == y) continue;
      // As a phi, a choice between a slot and other memory can still be turned into a choice between their contents.
      if (is_slot(x) != is_slot(y)) return false;
      selects += word_count(function_[phi].type);
    }
    return selects <= kMaxSelects;
  }

  void speculate(BlockId arm) {
    std::vector<Value>& body = function_.blocks[arm].body;
    for (size_t i = 0; i + 1 < body.size(); ++i) builder_.place(body[i]);
    body.erase(body.begin(), body.end() - 1);
  }

  // The edge from `kept` into `join` now brings whichever of the two edges' values the condition picks.
  void select_incoming(BlockId join, Value condition, BlockId if_true, BlockId if_false, BlockId kept) {
    for (size_t i = 0; i < phis(function_, join).size(); ++i) {
      const Value phi = function_.blocks[join].body[i];
      const Value x = incoming_value(function_, phi, if_true);
      const Value y = incoming_value(function_, phi, if_false);
      const Value choice = x == y ? x : builder_.select(condition, x, y);
      function_[phi].operands[predecessor_index(function_, join, kept)] = choice;
    }
  }

  Value condition_of(BlockId block) const { return function_[terminator(function_, block)].operands[0]; }

  // The condition under which `block` goes to `target`.
  Value condition_towards(BlockId block, BlockId target) {
    const Value condition = condition_of(block);
    return function_.blocks[block].successors[0] == target ? condition : builder_.bitwise_not(condition);
  }

  // `arm` is empty and is the only way on from `block`, or shares its other way.
  void take_over_exits(BlockId block, BlockId arm) {
    function_.blocks[block].body.back() = terminator(function_, arm);
    function_[terminator(function_, block)].block = block;
    move_successors(function_, arm, block);
    function_.blocks[arm].body.clear();
    function_.blocks[arm].predecessors.clear();
  }

  bool convert_diamond(BlockId block, BlockId first, BlockId second) {
    const BlockId join = function_.blocks[first].successors[0];
    if (join <= block || !can_select(join, first, second)) return false;
    speculate(first);
    speculate(second);
    select_incoming(join, condition_of(block), first, second, first);
    remove_edge(function_, second, join);
    function_.blocks[second].predecessors.clear();
    take_over_exits(block, first);
    return true;
  }

  // The arm leads to the block's other successor: always, in a triangle, or sometimes, in `a && b` and `a || b`.
  bool absorb_arm(BlockId block, BlockId arm, BlockId shared) {
    const SmallVector<BlockId, 2> exits = function_.blocks[arm].successors;
    if (!exits.contains(shared) || shared <= block || !can_select(shared, block, arm)) return false;
    speculate(arm);
    const bool is_arm_first = function_.blocks[block].successors[0] == arm;
    select_incoming(shared, condition_of(block), is_arm_first ? arm : block, is_arm_first ? block : arm, arm);
    if (exits.size() == 2) {
      const Value combined = exits[0] == shared
                                 ? builder_.binary(Op::Or, condition_towards(block, shared), condition_of(arm))
                                 : builder_.binary(Op::And, condition_towards(block, arm), condition_of(arm));
      function_[terminator(function_, arm)].operands[0] = combined;
    }
    remove_predecessor(function_, shared, block);
    take_over_exits(block, arm);
    return true;
  }

  Function& function_;
  const Module& module_;
  Builder builder_;
};

}  // namespace

bool convert_branches_to_selects(Function& function, const Context& context) {
  bool changed = false;
  for (int round = 0; round < 8 && IfConverter(function, context.module).run(); ++round) {
    simplify_control_flow(function, context);
    changed = true;
  }
  return changed;
}

}  // namespace wavecc::opt
