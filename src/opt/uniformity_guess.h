// A quick guess at which values are the same in all lanes. It ignores divergent control flow, so it may only guide
// choices between forms that are both correct.
#pragma once

#include <algorithm>
#include <vector>

#include "opt/passes.h"

namespace wavecc::opt {

class UniformityGuess {
 public:
  explicit UniformityGuess(const Function& function) : function_(function), varies_(function.value_count()) {
    for (const Block& block : function.blocks)
      for (const Value value : block.body) varies_[value.index] = derive(function[value], 0);
  }

  // Values that are newer than the guess are judged by their operands.
  bool seems_uniform(Value value) const { return !varies(value, 0); }

 private:
  // A chain of new values that is longer than this is taken to vary, which keeps a question cheap.
  static constexpr int kMaxDepth = 12;

  bool varies(Value value, int depth) const {
    if (function_[value].op == Op::Parameter) return true;
    return value.index < varies_.size() ? varies_[value.index] != 0
                                        : depth == kMaxDepth || derive(function_[value], depth + 1);
  }

  bool derive(const Instruction& instruction, int depth) const {
    return instruction.op == Op::ThreadId || instruction.op == Op::LaneId || has_property(instruction.op, kWrites) ||
           instruction.space == AddressSpace::Private ||
           std::ranges::any_of(instruction.operands, [&](Value operand) { return varies(operand, depth); });
  }

  const Function& function_;
  std::vector<uint8_t> varies_;
};

}  // namespace wavecc::opt
