// Sums of two words and a bit, as long arithmetic has: `carry += (uint64_t)a + b`. The hardware takes that bit from a
// lane mask and gives the next in one, so a chain of them is one instruction a word.
#include "isel/selector.h"

namespace wavecc::isel {

using ir::Op;
using machine::constant;
using M = isa::Op;

// The lanes in which the value is 1, if it is 0 in the others and that mask is at hand.
Operand Selector::lanes_with_bit(Value value) {
  const Operand low = word(value);
  if (!low.is_vector() || !facts_[value].fits_unsigned(1)) return {};
  if (const auto known = carries_.find(low.value); known != carries_.end()) return known->second;
  while (function_[value].op == Op::ZeroExtend && function_[value].block == block_)
    value = function_[value].operands[0];
  const bool is_comparison_here = function_[value].block == block_ && is_visible_comparison(value);
  return is_comparison_here ? mask(value) : Operand{};
}

// The high word is 1 or, for a difference, all ones in the lanes that carry. It is dead code if only they are wanted.
Words Selector::add_words(Operand left, Operand right, Operand carry_in, Op op) {
  const bool subtracts = op == Op::Subtract;
  const M with_carry = subtracts ? M::v_sub_co_ci_u32 : M::v_add_co_ci_u32;
  const Operand sum = out_.vgprs(2);
  const Operand carry = out_.new_mask();
  if (carry_in.is_none()) {
    out_.valu_to(sum.word(0), subtracts ? M::v_sub_co_u32 : M::v_add_co_u32, {left, right}, carry);
  } else {
    out_.valu_to(sum.word(0), with_carry, {left, right, carry_in}, carry);
  }
  out_.valu_to(sum.word(1), M::v_cndmask_b32, {constant(0), constant(subtracts ? UINT32_MAX : 1), carry});
  (subtracts ? borrows_ : carries_)[sum.word(1).value] = carry;
  return words_of(sum);
}

// For a sum or a difference, of 32 bits or of 64. Empty if it has no such form.
Words Selector::fuse_carry(const ir::Instruction& instruction) {
  const Op op = instruction.op;
  const bool is_wide = instruction.type == ir::Type::I64;
  auto is_word = [&](Value value) { return !is_wide || facts_[value].fits_unsigned(32); };
  auto fused = [&](Value first, Value second, Value bit) -> Words {
    const Operand carry = is_word(first) && (!second || is_word(second)) ? lanes_with_bit(bit) : Operand{};
    if (carry.is_none()) return {};
    const Operand other = second ? word(second) : constant(0);
    if (is_wide) return add_words(word(first), other, carry, op);
    return {out_.valu(op == Op::Subtract ? M::v_sub_co_ci_u32 : M::v_add_co_ci_u32, {word(first), other, carry})};
  };
  for (size_t side = 0; side < (op == Op::Add ? 2 : 1); ++side) {
    const Value outer = instruction.operands[1 - side];
    Words result;
    if (const ir::Instruction* inner = foldable(instruction.operands[side], op)) {
      const Value first = inner->operands[0];
      const Value second = inner->operands[1];
      result = fused(first, second, outer);
      if (result.empty()) result = fused(first, outer, second);
      if (result.empty() && op == Op::Add) result = fused(second, outer, first);
    }
    if (result.empty()) result = fused(instruction.operands[side], {}, outer);
    if (!result.empty()) return result;
  }
  return {};
}

}  // namespace wavecc::isel
