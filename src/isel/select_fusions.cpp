// Several 32-bit integer operations as one instruction.
#include <bit>

#include "isel/byte_sources.h"
#include "isel/selector.h"

namespace wavecc::isel {

using ir::Op;
using machine::constant;
using M = isa::Op;

namespace {

// outer(inner(a, b), c) is fused(a, b, c).
struct Fusion {
  Op outer;
  Op inner;
  M fused;
};

constexpr Fusion kFusions[] = {
    {Op::Add, Op::ShiftLeft, M::v_lshl_add_u32},
    {Op::Add, Op::Add, M::v_add3_u32},
    {Op::Add, Op::Xor, M::v_xad_u32},
    {Op::ShiftLeft, Op::Add, M::v_add_lshl_u32},
    {Op::Or, Op::ShiftLeft, M::v_lshl_or_b32},
    {Op::Or, Op::And, M::v_and_or_b32},
    {Op::Or, Op::Or, M::v_or3_b32},
    {Op::Xor, Op::Xor, M::v_xor3_b32},
    {Op::SignedMinimum, Op::SignedMinimum, M::v_min3_i32},
    {Op::SignedMaximum, Op::SignedMaximum, M::v_max3_i32},
    {Op::UnsignedMinimum, Op::UnsignedMinimum, M::v_min3_u32},
    {Op::UnsignedMaximum, Op::UnsignedMaximum, M::v_max3_u32},
    {Op::SignedMaximum, Op::SignedMinimum, M::v_minmax_i32},
    {Op::SignedMinimum, Op::SignedMaximum, M::v_maxmin_i32},
    {Op::UnsignedMaximum, Op::UnsignedMinimum, M::v_minmax_u32},
    {Op::UnsignedMinimum, Op::UnsignedMaximum, M::v_maxmin_u32},
};

}  // namespace

Operand Selector::fuse(const ir::Instruction& instruction) {
  if (instruction.op == Op::SignExtendBits)
    return fuse_bit_field(instruction.operands[0], instruction.immediate, /*is_signed=*/true);
  if (instruction.operands.size() != 2) return {};
  Operand fused = instruction.op == Op::Or ? fuse_byte_permutation(instruction) : Operand{};
  if (fused.is_none()) fused = fuse_in_order(instruction.op, instruction.operands[0], instruction.operands[1]);
  if (fused.is_none() && ir::has_property(instruction.op, ir::kCommutative)) {
    fused = fuse_in_order(instruction.op, instruction.operands[1], instruction.operands[0]);
  }
  return fused;
}

Operand Selector::fuse_in_order(Op op, Value first, Value second) {
  if (op == Op::And) {
    const uint64_t bits = constant_of(second).value_or(0);
    if (bits != 0 && std::has_single_bit(bits + 1))
      return fuse_bit_field(first, std::countr_one(bits), /*is_signed=*/false);
    const Value plain = complement_of(first);
    if (!plain) return {};
    if (is_scalar(plain) && is_scalar(second)) return out_.salu(M::s_and_not1_b32, word(second), word(plain));
    return is_scalar(plain) ? Operand{} : out_.valu(M::v_bfi_b32, {word(plain), constant(0), word(second)});
  }
  if (op == Op::Or || op == Op::Xor) {
    if (const Operand selected = fuse_bit_select(op, first, second); !selected.is_none()) return selected;
  }
  if (op == Op::Add) {
    if (word(second).is_constant(0)) return {};
    if (const Operand sum = fuse_multiply_add(first, second); !sum.is_none()) return sum;
  }
  for (const Fusion& fusion : kFusions) {
    if (fusion.outer != op || !isa::is_available(fusion.fused, target_)) continue;
    const ir::Instruction* inner = foldable(first, fusion.inner);
    if (inner == nullptr || is_fused_[first.index]) continue;
    return out_.valu(fusion.fused, {word(inner->operands[0]), word(inner->operands[1]), word(second)});
  }
  return {};
}

Operand Selector::fuse_multiply_add(Value product, Value addend) {
  const ir::Instruction* multiply = foldable(product, Op::Multiply);
  if (multiply == nullptr) return {};
  const Operand left = word(multiply->operands[0]);
  const Operand right = word(multiply->operands[1]);
  const M narrow = narrow_multiply(multiply->operands[0], multiply->operands[1], M::v_mad_u32_u24, M::v_mad_i32_i24);
  if (narrow != M::none) return out_.valu(narrow, {left, right, word(addend)});
  // Only the low word of the result is wanted, so the addend's high word may be anything.
  const Operand low = word(addend);
  const Operand high = low.is_constant() ? constant(static_cast<int32_t>(low.value) >> 31) : machine::undefined();
  const Operand wide = out_.source({low, high}, isa::Type::B64);
  return out_.valu(M::v_mad_u64_u32, {left, right, wide}).word(0);
}

Operand Selector::fuse_bit_field(Value shifted, unsigned count, bool is_signed) {
  const ir::Instruction* shift = match(shifted, Op::ShiftRightLogical);
  if (shift == nullptr) shift = match(shifted, Op::ShiftRightArithmetic);
  if (shift == nullptr) return {};
  const uint64_t first = constant_of(shift->operands[1]).value_or(32);
  return first + count <= 32 ? bit_field(word(shift->operands[0]), first, count, is_signed) : Operand{};
}

Value Selector::complement_of(Value value) const {
  const ir::Instruction* complement = match(value, Op::Xor);
  const bool is_complement = complement != nullptr && constant_of(complement->operands[1]) == UINT32_MAX;
  return is_complement ? complement->operands[0] : Value{};
}

// (selector & a) | (~selector & b), and ((a ^ b) & selector) ^ b.
Operand Selector::fuse_bit_select(Op op, Value first, Value second) {
  const ir::Instruction* masked = foldable(first, Op::And);
  if (masked == nullptr) return {};
  const ir::Instruction* other = match(second, Op::And);
  for (const unsigned side : {0U, 1U}) {
    const Value selector = masked->operands[side];
    const Value chosen = masked->operands[1 - side];
    const ir::Instruction* difference = op == Op::Xor ? match(chosen, Op::Xor) : nullptr;
    for (const unsigned place : {0U, 1U}) {
      if (other != nullptr && complement_of(other->operands[place]) == selector) {
        return out_.valu(M::v_bfi_b32, {word(selector), word(chosen), word(other->operands[1 - place])});
      }
      if (difference != nullptr && difference->operands[place] == second) {
        return out_.valu(M::v_bfi_b32, {word(selector), word(difference->operands[1 - place]), word(second)});
      }
    }
  }
  return {};
}

Operand Selector::fuse_byte_permutation(const ir::Instruction& instruction) {
  if (is_scalar(instruction.operands[0]) && is_scalar(instruction.operands[1])) return {};
  const std::optional<BytePermutation> permutation = find_byte_permutation(function_, facts_, instruction);
  if (!permutation) return {};
  return out_.valu(M::v_perm_b32, {word(permutation->high), word(permutation->low), constant(permutation->selector)});
}

}  // namespace wavecc::isel
