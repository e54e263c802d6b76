// Shorthands for building instructions.
#include "isa/instruction.h"

#include <algorithm>

#include "support/error.h"

namespace wavecc::isa {

Instruction make_instruction(Op op, std::initializer_list<Operand> dst, std::initializer_list<Operand> src) {
  Instruction result{.op = op};
  WAVECC_ASSERT(dst.size() <= result.dst.size() && src.size() <= result.src.size());
  std::copy(dst.begin(), dst.end(), result.dst.begin());
  std::copy(src.begin(), src.end(), result.src.begin());
  return result;
}

Instruction make_immediate(Op op, unsigned immediate) {
  return {.op = op, .immediate = static_cast<uint16_t>(immediate)};
}

Instruction second_half(const Instruction& pair) {
  WAVECC_ASSERT(pair.is_dual());
  const DualHalf& half = pair.dual;
  return {.op = half.op, .dst = {half.dst}, .src = {half.src[0], half.src[1], half.src[2]}, .location = pair.location};
}

}  // namespace wavecc::isa
