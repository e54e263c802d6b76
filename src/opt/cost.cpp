#include "opt/cost.h"

#include "ir/queries.h"

namespace wavecc::opt {

unsigned cost_of(const Function& function, const Instruction& instruction) {
  const unsigned words = word_count(instruction.type);
  if (is_division(instruction.op))
    return (function[instruction.operands[1]].op == Op::Constant ? 4 : 16) * words * words;
  switch (instruction.op) {
    case Op::Phi:
    case Op::SlotBegin:
    case Op::SlotEnd:
    case Op::Jump:
    case Op::Bitcast:
    case Op::HalfFromBits:
    case Op::BitsOfHalf:
    case Op::Truncate:
    case Op::Extract:
    case Op::Concatenate:
    case Op::SegmentOffset:
    case Op::FloatNegate:
    case Op::FloatAbsolute:
      return 0;
    case Op::PointerAdd:
      return function[instruction.operands[1]].op == Op::Constant ? 0 : 2;
    case Op::Add:
    case Op::Subtract:
    case Op::Select:
      return words;
    case Op::Multiply:
    case Op::SignedMultiplyHigh:
    case Op::UnsignedMultiplyHigh:
      return words * words;
    case Op::FloatDivide:
    case Op::SquareRoot:
      return instruction.has(kApproximate) ? 2 : 12;
    case Op::Call:
      return 10 + instruction.operands.size();
    default:
      return 1;
  }
}

size_t cost_of(const Function& function, std::span<const BlockId> blocks) {
  size_t cost = 0;
  for (const BlockId block : blocks)
    for (const Value value : function.blocks[block].body) cost += cost_of(function, function[value]);
  return cost;
}

size_t cost_of(const Function& function) {
  size_t cost = 0;
  for (BlockId block = 0; block < function.blocks.size(); ++block) cost += cost_of(function, {&block, 1});
  return cost;
}

}  // namespace wavecc::opt
