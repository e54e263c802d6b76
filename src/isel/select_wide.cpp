// 64-bit integer and pointer arithmetic, from 32-bit pieces where the hardware has nothing wider.
#include <utility>

#include "isel/selector.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::Op;
using machine::constant;
using M = isa::Op;

namespace {

bool is_zero(const Words& words) { return words[0].is_constant(0) && words[1].is_constant(0); }

}  // namespace

Words Selector::add_wide(const Words& left, const Words& right, bool subtracts) {
  if (is_zero(right)) return left;
  if (!subtracts && right[0].is_constant(0)) return {left[0], add(left[1], right[1])};
  if (!subtracts && left[0].is_constant(0)) return {right[0], add(left[1], right[1])};
  if (!has_vector(left) && !has_vector(right)) {
    const Operand sum = out_.sgprs(2);
    out_.salu_to(sum.word(0), subtracts ? M::s_sub_u32 : M::s_add_u32, left[0], right[0]);
    out_.salu_to(sum.word(1), subtracts ? M::s_subb_u32 : M::s_addc_u32, left[1], right[1]);
    return words_of(sum);
  }
  if (left[1].is_constant(0) && right[1].is_constant(0))
    return add_words(left[0], right[0], {}, subtracts ? Op::Subtract : Op::Add);
  if (!subtracts && isa::is_available(M::v_lshl_add_u64, target_)) {
    // Where this instruction exists a multiply is as quick, and takes a single word without a zero moved beside it.
    for (const auto& [narrow, wide] : {std::pair(left, right), std::pair(right, left)})
      if (narrow[0].is_vector() && narrow[1].is_constant(0))
        return words_of(out_.valu(M::v_mad_u64_u32, {narrow[0], constant(1), out_.source(wide, isa::Type::B64)}));
    return words_of(out_.valu(M::v_lshl_add_u64,
                              {out_.source(left, isa::Type::B64), constant(0), out_.source(right, isa::Type::B64)}));
  }
  const Operand sum = out_.vgprs(2);
  const Operand carry = out_.new_mask();
  out_.valu_to(sum.word(0), subtracts ? M::v_sub_co_u32 : M::v_add_co_u32, {left[0], right[0]}, carry);
  out_.valu_to(sum.word(1), subtracts ? M::v_sub_co_ci_u32 : M::v_add_co_ci_u32, {left[1], right[1], carry});
  return words_of(sum);
}

Words Selector::multiply_wide(Value left, Value right, const Words& addend) {
  const Words a = words(left);
  const Words b = words(right);
  const bool a_is_short = facts_[left].fits_unsigned(32);
  const bool b_is_short = facts_[right].fits_unsigned(32);
  const bool is_signed = !(a_is_short && b_is_short) && facts_[left].fits_signed(32) && facts_[right].fits_signed(32);
  Words product;
  if (has_vector(a) || has_vector(b)) {
    const Operand wide_addend = out_.source(addend, isa::Type::B64);
    product = words_of(out_.valu(is_signed ? M::v_mad_i64_i32 : M::v_mad_u64_u32, {a[0], b[0], wide_addend}));
  } else {
    WAVECC_ASSERT(is_zero(addend));
    product = {out_.salu(M::s_mul_i32, a[0], b[0]),
               out_.salu(is_signed ? M::s_mul_hi_i32 : M::s_mul_hi_u32, a[0], b[0])};
  }
  if (is_signed) return product;
  auto cross_term = [&](bool is_absent, Operand high, Operand low) {
    return is_absent || low.is_constant(0) ? constant(0) : binary(M::s_mul_i32, M::v_mul_lo_u32, high, low);
  };
  const Operand first = cross_term(a_is_short, a[1], b[0]);
  const Operand second = cross_term(b_is_short, b[1], a[0]);
  const bool has_three_terms = product[1].is_vector() && !first.is_constant() && !second.is_constant();
  product[1] =
      has_three_terms ? out_.valu(M::v_add3_u32, {product[1], first, second}) : add(product[1], add(first, second));
  return product;
}

// An index of 32 bits is scaled, extended and added by one multiply-add, which would otherwise take up to four.
Words Selector::fuse_wide_add(Value term, Value addend) {
  if (is_scalar(term)) return {};
  if (const ir::Instruction* product = match(term, Op::Multiply)) {
    auto is_short = [&](Value factor) { return facts_[factor].fits_signed(32) || facts_[factor].fits_unsigned(32); };
    if (uses_[term.index] == 1 || (is_short(product->operands[0]) && is_short(product->operands[1]))) {
      return multiply_wide(product->operands[0], product->operands[1], words(addend));
    }
  }
  Value index = term;
  uint64_t amount = 0;
  const ir::Instruction* shift = match(term, Op::ShiftLeft);
  if (shift != nullptr && constant_of(shift->operands[1]).value_or(64) < 31) {
    index = shift->operands[0];
    amount = function_[shift->operands[1]].immediate;
  }
  const bool is_unsigned = facts_[index].fits_unsigned(32);
  if ((is_unsigned && amount != 0) || (!is_unsigned && facts_[index].fits_signed(32))) {
    const Operand wide_addend = out_.source(words(addend), isa::Type::B64);
    const M op = is_unsigned ? M::v_mad_u64_u32 : M::v_mad_i64_i32;
    return words_of(out_.valu(op, {word(index), constant(1U << amount), wide_addend}));
  }
  constexpr uint64_t kLongestFusedShift = 4;
  if (amount == 0 || amount > kLongestFusedShift || !isa::is_available(M::v_lshl_add_u64, target_)) return {};
  return words_of(out_.valu(M::v_lshl_add_u64, {out_.source(words(index), isa::Type::B64), constant(amount),
                                                out_.source(words(addend), isa::Type::B64)}));
}

Words Selector::shift_wide(Op op, Value value, Value amount) {
  const Words source = words(value);
  Operand bits = word(amount);
  if (bits.is_constant()) bits = constant(bits.value % 64);
  if (bits.is_constant() && bits.value >= 32) {
    if (op == Op::ShiftLeft) return {constant(0), shift(op, source[0], bits)};
    return {shift(op, source[1], bits), op == Op::ShiftRightLogical ? constant(0) : shift(op, source[1], constant(31))};
  }
  if (bits.is_constant() && op != Op::ShiftLeft && facts_[value].fits_unsigned(32)) {
    return {shift(Op::ShiftRightLogical, source[0], bits), constant(0)};
  }
  const bool is_left = op == Op::ShiftLeft;
  const bool is_logical = op == Op::ShiftRightLogical;
  const Operand wide = out_.source(source, isa::Type::B64);
  if (wide.is_vector() || bits.is_vector()) {
    return words_of(out_.valu(is_left      ? M::v_lshlrev_b64
                              : is_logical ? M::v_lshrrev_b64
                                           : M::v_ashrrev_i64,
                              {bits, wide}));
  }
  return words_of(out_.salu(is_left ? M::s_lshl_b64 : is_logical ? M::s_lshr_b64 : M::s_ashr_i64, wide, bits));
}

// The low word of these operations depends only on their operands' low words. Empty for any other.
Words Selector::select_narrowed(const ir::Instruction& instruction) {
  const Operand left = word(instruction.operands[0]);
  const Operand right = word(instruction.operands[1]);
  switch (instruction.op) {
    case Op::Add:
      return {add(left, right), constant(0)};
    case Op::Subtract:
      return {binary(M::s_sub_i32, M::v_sub_nc_u32, left, right), constant(0)};
    case Op::Multiply:
      return {multiply(instruction.operands[0], instruction.operands[1]), constant(0)};
    case Op::ShiftLeft:
      return right.is_constant() && right.value < 32 ? Words{shift(Op::ShiftLeft, left, right), constant(0)} : Words{};
    default:
      return {};
  }
}

Words Selector::select_wide(Value value) {
  const ir::Instruction& instruction = function_[value];
  if (facts_[value].fits_unsigned(32)) {
    if (Words narrowed = select_narrowed(instruction); !narrowed.empty()) return narrowed;
  }
  const Value left = instruction.operands[0];
  const Value right = instruction.operands[1];
  if (instruction.op == Op::Add || instruction.op == Op::Subtract) {
    if (Words fused = fuse_carry(instruction); !fused.empty()) return fused;
  }
  switch (instruction.op) {
    case Op::Add:
    case Op::PointerAdd: {
      Words fused = fuse_wide_add(right, left);
      if (fused.empty() && instruction.op == Op::Add) fused = fuse_wide_add(left, right);
      return fused.empty() ? add_wide(words(left), words(right)) : fused;
    }
    case Op::Subtract:
      return add_wide(words(left), words(right), /*subtracts=*/true);
    case Op::Multiply:
      return multiply_wide(left, right, constant_words(0));
    case Op::And:
    case Op::Or:
    case Op::Xor: {
      const Words a = words(left);
      const Words b = words(right);
      return {bitwise(instruction.op, a[0], b[0]), bitwise(instruction.op, a[1], b[1])};
    }
    case Op::ShiftLeft:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
      return shift_wide(instruction.op, left, right);
    default:
      WAVECC_UNREACHABLE("a 64-bit operation that the optimiser should have expanded");
  }
}

}  // namespace wavecc::isel
