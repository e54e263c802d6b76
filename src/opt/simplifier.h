// Folds constants, applies algebraic rules and numbers values, in one walk down the dominator tree.
// simplify.cpp holds the walk; the rules are in the rules_*.cpp files, by subject.
#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/queries.h"
#include "ir/value_facts.h"
#include "opt/passes.h"

namespace wavecc::opt {

// A copy of what rules read of an instruction. Unlike a reference, it survives the making of new ones.
struct Node {
  Op op;
  Type type;
  uint8_t flags;
  uint64_t immediate;
  Value a;
  Value b;
  Value c;
};

class Simplifier {
 public:
  Simplifier(Function& function, const Context& context);
  bool run();

 private:
  // The walk.
  bool is_edge_live(BlockId from, BlockId to) const;
  void visit_block(BlockId block);
  void learn(Value condition, bool holds, int depth);
  std::optional<bool> known_truth(Value condition) const;
  Value visit(Value value);
  Value visit_pure(Value value);
  Value visit_phi(Value value);
  Value visit_load(Value value);
  void visit_effect(Value value);
  Value fold_load(const Instruction& load, const Global& global, uint64_t offset);
  Value fold_constants(Value value);
  Value apply_rules(Value value);
  Value place(Value value);
  void finish();

  // The table of values.
  size_t find_slot(const Instruction& instruction) const;
  Value find_available(const Instruction& instruction) const;
  void remember(Value value);
  bool share_with_earlier_arm(Value known);
  Value reuse(Value known, Value duplicate);

  // For rules. `make` gives the simplified, numbered value of an operation.
  Value make(Op op, Type type, std::initializer_list<Value> operands, uint64_t immediate = 0, uint8_t flags = 0);
  Value make(Op op, Value left, Value right, uint8_t flags = 0);
  Value make(Op op, Value left, uint64_t right, uint8_t flags = 0);
  Value make_not(Value value) { return make(Op::Xor, value, UINT64_MAX); }
  Value make_negative(Value value) { return make(Op::Subtract, constant(type_of(value), 0), value); }
  Value make_low_word(Value value) { return make(Op::Truncate, Type::I32, {value}); }
  Value constant(Type type, uint64_t bits) { return function_.leaf(Op::Constant, type, bits); }
  Node node(Value value) const;
  Op op_of(Value value) const { return function_[value].op; }
  Type type_of(Value value) const { return function_[value].type; }
  std::optional<uint64_t> bits_of(Value value) const { return constant_bits(function_, value); }
  bool is(Value value, uint64_t bits) const { return is_constant(function_, value, bits); }
  // The second operand of `inner`, if that is this operation with a constant there.
  std::optional<uint64_t> constant_of(const Node& inner, Op op) const {
    return inner.op == op ? bits_of(inner.b) : std::nullopt;
  }
  // x, if the value is "not x", "0 - x" or the I32 made of the I1 x.
  Value negated_bits(Value value) const;
  Value negated_number(Value value) const;
  Value extended_boolean(Value value) const;

  // Each rule gives a simpler value, or none.
  Value simplify_add(const Node& n);
  Value simplify_subtract(const Node& n);
  Value simplify_multiply(const Node& n);
  Value simplify_division(const Node& n);
  Value simplify_extremum(const Node& n);
  Value simplify_pointer_add(const Node& n);
  Value narrow_wide_arithmetic(const Node& n);

  std::pair<Value, uint64_t> field_in_place(const Node& n);
  Value simplify_bitwise(const Node& n);
  Value simplify_mask(const Node& n, uint64_t mask);
  Value simplify_not(const Node& n);
  Value match_majority(const Node& n);
  Value match_funnel_shift(const Node& n);
  Value simplify_shift(const Node& n);
  Value simplify_constant_shift(const Node& n, unsigned amount);
  Value without_unused_bits(Value value, uint64_t used);

  Value simplify_comparison(const Node& n);
  Value simplify_equality(const Node& n);
  bool are_apart(Value first, Value second) const;
  Value compare_offsets(const Node& n);
  Value simplify_select(const Node& n);
  Value match_extremum(const Node& n);

  Value simplify_extension(const Node& n);
  Value simplify_truncation(const Node& n);
  Value simplify_bitcast(const Node& n);
  Value simplify_extract(const Node& n);
  Value simplify_concatenation(Value value);

  Value simplify_float_arithmetic(const Node& n);
  Value simplify_float_conversion(const Node& n);
  Value simplify_float_comparison(const Node& n);
  Value as_single(Value value);

  Value simplify_machine(Value value);
  Value simplify_half_bits(const Node& n);
  Value narrow_to_half(const Node& single);
  Value as_half(Value single);

  // A condition has this truth in the blocks that `block` dominates.
  struct Truth {
    BlockId block = kNoBlock;
    bool holds = false;
  };

  Function& function_;
  const Module& module_;
  const Dominators& dominators_;
  ValueFacts facts_;
  Replacements replacements_;
  std::vector<Value> table_;  // open addressing
  size_t table_entries_ = 0;
  std::vector<Truth> truths_;
  std::vector<uint8_t> is_dead_;      // by block
  std::vector<BlockId> only_target_;  // by block: where its branch is known to go
  std::vector<Value> launch_values_;  // thread ids and the like, which move to the top of the function
  std::vector<Value> body_;           // of the block being visited
  BlockId block_ = 0;
  SourceLocation location_;
  unsigned rule_depth_ = 0;
  bool has_dropped_flags_ = false;
  bool changed_ = false;
};

}  // namespace wavecc::opt
