// Moves a pure instruction into the branch arm, or past the loop exit, that holds all its uses.
#include <algorithm>
#include <vector>

#include "ir/cfg.h"
#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

constexpr int kMaxLevels = 16;

class Sinker {
 public:
  Sinker(Function& function, const Context& context)
      : function_(function),
        dominators_(context.analyses.dominators()),
        loops_(context.analyses.loops()),
        users_(function.value_count(), kNoBlock) {}

  bool run() {
    for (BlockId block = 0; block < function_.blocks.size(); ++block)
      for (const Value phi : phis(function_, block))
        for (size_t i = 0; i < function_[phi].operands.size(); ++i)
          note_use(function_[phi].operands[i], function_.blocks[block].predecessors[i]);
    // Backwards, so that an instruction's users have found their places before it looks for its own.
    std::vector<std::vector<Value>> arrivals(function_.blocks.size());
    bool changed = false;
    for (BlockId block = function_.blocks.size(); block-- > 0;) {
      std::vector<Value>& body = function_.blocks[block].body;
      const size_t phi_count = phis(function_, block).size();
      for (size_t i = body.size(); i-- > phi_count;) {
        Instruction& instruction = function_[body[i]];
        instruction.block = best_block(body[i]);
        if (instruction.block != block) arrivals[instruction.block].push_back(body[i]);
        for (const Value operand : instruction.operands) note_use(operand, instruction.block);
      }
      changed |= std::erase_if(body, [&](Value value) { return function_[value].block != block; }) > 0;
    }
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      std::vector<Value>& body = function_.blocks[block].body;
      body.insert(body.begin() + phis(function_, block).size(), arrivals[block].rbegin(), arrivals[block].rend());
    }
    return changed;
  }

 private:
  void note_use(Value value, BlockId block) {
    BlockId& user = users_[value.index];
    const BlockId home = function_[value].block;
    if (home != kNoBlock && user != home) user = user == kNoBlock ? block : dominators_.common_dominator(user, block);
  }

  BlockId best_block(Value value) const {
    const Instruction& instruction = function_[value];
    const BlockId home = instruction.block;
    BlockId block = users_[value.index];
    if (block == home || block == kNoBlock || !has_property(instruction.op, kPure) || instruction.operands.empty())
      return home;
    // Keeping two operands alive in place of one result costs a register, and along a chain of sums, many.
    if (std::ranges::count(instruction.operands, home, [&](Value operand) { return function_[operand].block; }) > 1 &&
        !is_comparison(instruction.op))
      return home;
    for (int level = 0; level < kMaxLevels && block != home; ++level, block = dominators_.parent(block)) {
      const bool is_arm = function_.blocks[block].predecessors.size() == 1;
      if (is_arm && (loops_.loop_of(block) == kNoLoop || loops_.contains(loops_.loop_of(block), home))) return block;
    }
    return home;
  }

  Function& function_;
  const Dominators& dominators_;
  const LoopForest& loops_;
  std::vector<BlockId> users_;  // the nearest block that dominates all of a value's uses
};

}  // namespace

bool sink_into_arms(Function& function, const Context& context) {
  return function.blocks.size() > 1 && Sinker(function, context).run();
}

}  // namespace wavecc::opt
