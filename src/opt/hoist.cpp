// Moves what is the same on every trip of a loop to its preheader.
#include <algorithm>
#include <vector>

#include "ir/builder.h"
#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/alias.h"
#include "opt/cost.h"

namespace wavecc::opt {
namespace {

// Each hoisted load holds a register throughout the loop.
constexpr unsigned kMaxLoadedWords = 32;
constexpr size_t kMaxWriters = 256;
// Code behind more conditions than these seldom runs, and is not worth the registers that its results would hold.
constexpr unsigned kMaxConditions = 2;

class Hoister {
 public:
  Hoister(Function& function, const Context& context)
      : function_(function),
        module_(context.module),
        dominators_(context.analyses.dominators()),
        loops_(context.analyses.loops()),
        builder_(function),
        aliases_(context.analyses.aliases()),
        invariant_in_(function.value_count(), kNoLoop) {}

  bool run() {
    for (id_ = loops_.size(); id_-- > 0;) hoist_from_loop();
    return changed_;
  }
  bool has_made_selects() const { return has_made_selects_; }

 private:
  void hoist_from_loop() {
    const Loop& loop = loops_[id_];
    writers_.clear();
    always_run_ = loop.latch;
    loaded_words_ = 0;
    for (const BlockId block : loop.blocks) {
      bool may_leave = std::ranges::any_of(function_.blocks[block].successors,
                                           [&](BlockId next) { return !loops_.contains(id_, next); });
      for (const Value value : function_.blocks[block].body) {
        if (has_property(function_[value].op, kWrites) || function_[value].has(kVolatile)) writers_.push_back(value);
        // An assertion may be what makes a later address valid.
        may_leave |= function_[value].op == Op::Trap;
      }
      if (may_leave) always_run_ = dominators_.common_dominator(always_run_, block);
    }
    builder_.insert_before_terminator(loop.preheader);
    for (const BlockId block : loop.blocks) {
      if (is_seldom_run(block) || loops_.loop_of(block) != id_) continue;
      for (const Value value : function_.blocks[block].body) {
        if (function_[value].op == Op::Phi) hoist_choice(value);
        if (function_[value].block != block || !is_invariant(function_[value])) continue;
        invariant_in_[value.index] = id_;
        if (!is_free(value)) hoist(value);
      }
    }
    for (const BlockId block : loop.blocks)
      std::erase_if(function_.blocks[block].body, [&](Value value) { return function_[value].block != block; });
  }

  // Its dominators must have been asked about before it.
  bool is_seldom_run(BlockId block) {
    const BlockId above = dominators_.parent(block);
    const bool is_arm = function_.blocks[block].predecessors.size() == 1;
    conditions_[block] = dominators_.dominates(block, loops_[id_].latch) ? 0 : conditions_[above] + (is_arm ? 1 : 0);
    return conditions_[block] > kMaxConditions;
  }

  // These fold into the instructions that use them, so they move only when one of those does.
  bool is_free(Value value) const {
    const Instruction& instruction = function_[value];
    const bool is_offset =
        instruction.op == Op::Add && function_[instruction.operands[1]].op == Op::Constant && is_address_[value.index];
    return is_offset || cost_of(function_, instruction) == 0 ||
           (instruction.op == Op::ZeroExtend && instruction.type == Type::I64);
  }

  bool is_invariant(const Instruction& instruction) {
    if (!has_property(instruction.op, kPure) && instruction.op != Op::Load) return false;
    return has_invariant_operands(instruction) && (instruction.op != Op::Load || can_hoist_load(instruction));
  }

  bool has_invariant_operands(const Instruction& instruction) const {
    return std::ranges::all_of(instruction.operands, [&](Value operand) {
      return invariant_in_[operand.index] == id_ || !loops_.contains(id_, function_[operand].block);
    });
  }

  // Whether the edge from `from` to `join` is reached only by way of the edge from `fork` to `arm`.
  bool lies_behind(BlockId from, BlockId join, BlockId fork, BlockId arm) const {
    if (arm == join) return from == fork;
    return function_.blocks[arm].predecessors.size() == 1 && dominators_.dominates(arm, from);
  }

  // Where a branch goes the same way on every trip, a phi of invariants at its end is a select.
  void hoist_choice(Value value) {
    Instruction& phi = function_[value];
    if (phi.operands.size() != 2 || loops_.is_header(phi.block) || !has_invariant_operands(phi)) return;
    const BlockId fork = dominators_.parent(phi.block);
    const SmallVector<BlockId, 2>& arms = function_.blocks[fork].successors;
    const Instruction& branch = function_[function_.blocks[fork].body.back()];
    if (branch.op != Op::Branch || !has_invariant_operands(branch)) return;
    const auto& from = function_.blocks[phi.block].predecessors;
    for (const size_t if_true : {0, 1}) {
      const size_t if_false = 1 - if_true;
      if (!lies_behind(from[if_true], phi.block, fork, arms[0]) ||
          !lies_behind(from[if_false], phi.block, fork, arms[1]))
        continue;
      phi.op = Op::Select;
      phi.operands = {branch.operands[0], Value(phi.operands[if_true]), Value(phi.operands[if_false])};
      has_made_selects_ = true;
      return hoist(value);
    }
  }

  bool can_hoist_load(const Instruction& load) {
    if (load.has(kVolatile) || loaded_words_ >= kMaxLoadedWords) return false;
    if (!dominators_.dominates(load.block, always_run_) &&
        !is_safe_to_speculate(module_, function_, load, load.operands[0]))
      return false;
    if (!writers_.empty() && load.space != AddressSpace::Constant) {
      if (writers_.size() > kMaxWriters) return false;
      const Location location = aliases_.location_of(load);
      if (std::ranges::any_of(writers_,
                              [&](Value writer) { return aliases_.may_clobber(function_[writer], location); }))
        return false;
    }
    loaded_words_ += word_count(load.type);
    return true;
  }

  // With the free instructions that it needs.
  void hoist(Value value) {
    SmallVector<Value, 8> path{value};
    while (!path.empty()) {
      const SmallVector<Value, 3>& operands = function_[path.back()].operands;
      const Value* inside =
          std::ranges::find_if(operands, [&](Value operand) { return loops_.contains(id_, function_[operand].block); });
      if (inside != operands.end()) {
        path.push_back(*inside);
      } else {
        builder_.place(path.back());
        path.pop_back();
      }
    }
    changed_ = true;
  }

  std::vector<uint8_t> find_addresses() const {
    std::vector<uint8_t> is_address(function_.value_count());
    for (const Block& block : function_.blocks)
      for (const Value value : block.body)
        if (is_access(function_[value].op)) is_address[function_[value].operands[0].index] = 1;
    return is_address;
  }

  Function& function_;
  const Module& module_;
  const Dominators& dominators_;
  const LoopForest& loops_;
  Builder builder_;
  const AliasAnalysis& aliases_;
  std::vector<LoopId> invariant_in_;
  std::vector<uint8_t> is_address_ = find_addresses();
  std::vector<unsigned> conditions_ = std::vector<unsigned>(function_.blocks.size());  // by block, within its loop
  std::vector<Value> writers_;
  LoopId id_ = kNoLoop;
  BlockId always_run_ = kNoBlock;  // every trip runs this block and those that dominate it
  unsigned loaded_words_ = 0;
  bool changed_ = false;
  bool has_made_selects_ = false;
};

}  // namespace

bool hoist_invariants(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  Hoister hoister(function, context);
  const bool changed = hoister.run();
  // What was known of a phi rested on the edges that led to it.
  if (hoister.has_made_selects()) context.analyses.forget_values();
  return changed;
}

}  // namespace wavecc::opt
