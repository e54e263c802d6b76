// 32-bit integer operations.
#include <utility>

#include "isel/selector.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::Op;
using machine::constant;
using M = isa::Op;

Operand Selector::binary(M scalar_op, M vector_op, Operand left, Operand right) {
  if (left.is_vector() || right.is_vector()) return out_.valu(vector_op, {left, right});
  return out_.salu(scalar_op, left, right);
}

// Offsets in shared and private memory become constants only here, so these helpers fold them.
Operand Selector::add(Operand left, Operand right) {
  if (left.is_constant() && right.is_constant()) return constant(left.value + right.value);
  if (left.is_constant(0)) return right;
  if (right.is_constant(0)) return left;
  return binary(M::s_add_i32, M::v_add_nc_u32, left, right);
}

Operand Selector::shift(Op op, Operand value, Operand amount) {
  if (amount.is_constant()) amount = constant(amount.value % 32);
  if (amount.is_constant(0) || value.is_constant(0)) return value;
  const bool is_left = op == Op::ShiftLeft;
  const bool is_logical = op == Op::ShiftRightLogical;
  if (value.is_vector() || amount.is_vector()) {
    return out_.valu(is_left ? M::v_lshlrev_b32 : is_logical ? M::v_lshrrev_b32 : M::v_ashrrev_i32, {amount, value});
  }
  return out_.salu(is_left ? M::s_lshl_b32 : is_logical ? M::s_lshr_b32 : M::s_ashr_i32, value, amount);
}

Operand Selector::bitwise(Op op, Operand left, Operand right) {
  if (left.is_constant()) std::swap(left, right);
  if (right.is_constant(0)) return op == Op::And ? right : left;
  if (right.is_constant(UINT32_MAX)) {
    if (op != Op::Xor) return op == Op::And ? left : right;
    return left.is_vector() ? out_.valu(M::v_not_b32, {left}) : out_.salu(M::s_not_b32, left);
  }
  if (op == Op::And) {
    const Operand result = binary(M::s_and_b32, M::v_and_b32, left, right);
    if (left.is_vector() && right.is_constant(1) && borrows_.contains(left.value))
      carries_[result.value] = borrows_[left.value];
    return result;
  }
  return op == Op::Or ? binary(M::s_or_b32, M::v_or_b32, left, right) : binary(M::s_xor_b32, M::v_xor_b32, left, right);
}

Operand Selector::bit_field(Operand value, unsigned first, unsigned count, bool is_signed) {
  WAVECC_ASSERT(count != 0 && first + count <= 32);
  if (first + count == 32)
    return shift(is_signed ? Op::ShiftRightArithmetic : Op::ShiftRightLogical, value, constant(first));
  if (first == 0 && !is_signed) return bitwise(Op::And, value, constant((1U << count) - 1));
  if (value.is_vector()) {
    return out_.valu(is_signed ? M::v_bfe_i32 : M::v_bfe_u32, {value, constant(first), constant(count)});
  }
  return out_.salu(is_signed ? M::s_bfe_i32 : M::s_bfe_u32, value, constant(count << 16 | first));
}

// The 24-bit multipliers run at full rate, the 32-bit one at a quarter of it.
M Selector::narrow_multiply(Value left, Value right, M if_unsigned, M if_signed) const {
  const ir::Facts left_facts = facts_[left];
  const ir::Facts right_facts = facts_[right];
  if (left_facts.fits_unsigned(24) && right_facts.fits_unsigned(24)) return if_unsigned;
  return left_facts.fits_signed(24) && right_facts.fits_signed(24) ? if_signed : M::none;
}

Operand Selector::multiply(Value left, Value right) {
  const M narrow = narrow_multiply(left, right, M::v_mul_u32_u24, M::v_mul_i32_i24);
  return binary(M::s_mul_i32, narrow != M::none ? narrow : M::v_mul_lo_u32, word(left), word(right));
}

Operand Selector::select_funnel_shift(const ir::Instruction& instruction) {
  const Operand high = word(instruction.operands[0]);
  const Operand low = word(instruction.operands[1]);
  const Operand amount = word(instruction.operands[2]);
  if (has_vector({high, low, amount})) return out_.valu(M::v_alignbit_b32, {high, low, amount});
  const Operand bits = amount.is_constant() ? constant(amount.value % 32) : bitwise(Op::And, amount, constant(31));
  return out_.salu(M::s_lshr_b64, out_.source({low, high}, isa::Type::B64), bits).word(0);
}

Operand Selector::select_bit_count(const ir::Instruction& instruction) {
  const Operand value = word(instruction.operands[0]);
  auto unary = [&](M scalar_op, M vector_op) {
    return value.is_vector() ? out_.valu(vector_op, {value}) : out_.salu(scalar_op, value);
  };
  if (instruction.op == Op::ReverseBits) return unary(M::s_brev_b32, M::v_bfrev_b32);
  if (instruction.op == Op::PopulationCount) {
    return value.is_vector() ? out_.valu(M::v_bcnt_u32_b32, {value, constant(0)})
                             : out_.salu(M::s_bcnt1_i32_b32, value);
  }
  // The hardware gives -1 for zero.
  const Operand count = instruction.op == Op::LeadingZeros ? unary(M::s_clz_i32_u32, M::v_clz_i32_u32)
                                                           : unary(M::s_ctz_i32_b32, M::v_ctz_i32_b32);
  return facts_[instruction.operands[0]].is_nonzero() ? count : binary(M::s_min_u32, M::v_min_u32, count, constant(32));
}

Operand Selector::select_integer(Value value) {
  const ir::Instruction& instruction = function_[value];
  if (instruction.op == Op::Add || instruction.op == Op::Subtract) {
    if (const Words fused = fuse_carry(instruction); !fused.empty()) {
      is_fused_[value.index] = true;
      return fused[0];
    }
  }
  if (const Operand fused = fuse(instruction); !fused.is_none()) {
    is_fused_[value.index] = true;
    return fused;
  }
  if (instruction.op == Op::SignExtendBits)
    return bit_field(word(instruction.operands[0]), 0, instruction.immediate, /*is_signed=*/true);
  if (instruction.op == Op::FunnelShiftRight) return select_funnel_shift(instruction);
  if (instruction.operands.size() == 1) return select_bit_count(instruction);

  const Operand left = word(instruction.operands[0]);
  const Operand right = word(instruction.operands[1]);
  switch (instruction.op) {
    case Op::Add:
      return add(left, right);
    case Op::Subtract:
      return binary(M::s_sub_i32, M::v_sub_nc_u32, left, right);
    case Op::Multiply:
      return multiply(instruction.operands[0], instruction.operands[1]);
    case Op::SignedMultiplyHigh:
      return binary(M::s_mul_hi_i32, M::v_mul_hi_i32, left, right);
    case Op::UnsignedMultiplyHigh:
      return binary(M::s_mul_hi_u32, M::v_mul_hi_u32, left, right);
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return bitwise(instruction.op, left, right);
    case Op::ShiftLeft:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
      return shift(instruction.op, left, right);
    case Op::SignedMinimum:
      return binary(M::s_min_i32, M::v_min_i32, left, right);
    case Op::SignedMaximum:
      return binary(M::s_max_i32, M::v_max_i32, left, right);
    case Op::UnsignedMinimum:
      return binary(M::s_min_u32, M::v_min_u32, left, right);
    case Op::UnsignedMaximum:
      return binary(M::s_max_u32, M::v_max_u32, left, right);
    default:
      WAVECC_UNREACHABLE("an integer operation that the optimiser should have expanded");
  }
}

}  // namespace wavecc::isel
