// A quick guess at which values are the same in all lanes. It ignores divergent control flow, so it may only guide
// choices between forms that are both correct.
#pragma once

#include <algorithm>
#include <vector>

#include "opt/passes.h"

namespace wavecc::opt {

class UniformityGuess {
 public:
  explicit UniformityGuess(const Function& function) : varies_(function.value_count()) {
    for (const Block& block : function.blocks) {
      for (const Value value : block.body) {
        const Instruction& instruction = function[value];
        auto varies = [&](Value operand) { return varies_[operand.index] || function[operand].op == Op::Parameter; };
        varies_[value.index] = instruction.op == Op::ThreadId || instruction.op == Op::LaneId ||
                               has_property(instruction.op, kWrites) || instruction.space == AddressSpace::Private ||
                               std::ranges::any_of(instruction.operands, varies);
      }
    }
  }

  bool seems_uniform(Value value) const { return value.index < varies_.size() && !varies_[value.index]; }

 private:
  std::vector<uint8_t> varies_;
};

}  // namespace wavecc::opt
