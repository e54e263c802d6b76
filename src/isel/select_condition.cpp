// Comparisons, logic on lane masks, selects and branch conditions.
#include <utility>

#include "isel/selector.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::Op;
using ir::Type;
using M = isa::Op;

namespace {

isa::Condition condition_of(Op op) {
  switch (op) {
    case Op::Equal:
    case Op::FloatEqual:
      return isa::Condition::Eq;
    case Op::NotEqual:
      return isa::Condition::Lg;
    case Op::FloatNotEqual:
      return isa::Condition::Neq;
    case Op::SignedLess:
    case Op::UnsignedLess:
    case Op::FloatLess:
      return isa::Condition::Lt;
    default:
      return isa::Condition::Le;
  }
}

// A condition is a set of outcomes, of which integers have three and floats four.
isa::Condition complement(isa::Condition condition, bool is_float) {
  return static_cast<isa::Condition>(static_cast<unsigned>(condition) ^ (is_float ? 15 : 7));
}

// The table has each v_cmpx directly after its v_cmp.
M writing_exec(M compare) {
  const auto twin = static_cast<M>(static_cast<unsigned>(compare) + 1);
  WAVECC_ASSERT(isa::info(twin).has(isa::kWritesExec) && isa::info(twin).condition == isa::info(compare).condition);
  return twin;
}

}  // namespace

Condition Selector::peel(Value value) const {
  Condition condition{value};
  while (const ir::Instruction* negation = match(condition.value, Op::Xor)) {
    if (constant_of(negation->operands[1]) != 1U) break;
    condition = {negation->operands[0], !condition.is_negated};
  }
  return condition;
}

bool Selector::is_visible_comparison(Value value) const {
  const Op op = function_[value].op;
  return op >= Op::Equal && op <= Op::FloatLessEqual && match(value, op) != nullptr &&
         function_[function_[value].operands[0]].type != Type::I1;
}

Comparison Selector::comparison(Condition condition) {
  const ir::Instruction& instruction = function_[condition.value];
  const Value left = instruction.operands[0];
  const Value right = instruction.operands[1];
  const Type type = function_[left].type;
  isa::Condition test = condition_of(instruction.op);
  if (condition.is_negated) test = complement(test, ir::is_float(type));
  if (ir::is_float(type)) {
    const M op = isa::with_condition(type == Type::F64 ? M::v_cmp_eq_f64 : M::v_cmp_eq_f32, test);
    return {op, M::none, float_source(left), float_source(right)};
  }

  bool is_signed = instruction.op == Op::SignedLess || instruction.op == Op::SignedLessEqual;
  Words a = words(left);
  Words b = words(right);
  if (a.size() == 2) {
    const bool are_unsigned_words = facts_[left].fits_unsigned(32) && facts_[right].fits_unsigned(32);
    if (are_unsigned_words || (facts_[left].fits_signed(32) && facts_[right].fits_signed(32))) {
      is_signed &= !are_unsigned_words;
      a.pop_back();
      b.pop_back();
    }
  }
  const bool is_wide = a.size() == 2;
  const isa::Type operand_type = is_wide ? isa::Type::B64 : isa::Type::B32;
  const M wide_op = is_signed ? M::v_cmp_eq_i64 : M::v_cmp_eq_u64;
  const M narrow_op = is_signed ? M::v_cmp_eq_i32 : M::v_cmp_eq_u32;
  Comparison result{isa::with_condition(is_wide ? wide_op : narrow_op, test), M::none, out_.source(a, operand_type),
                    out_.source(b, operand_type)};
  if (has_vector(a) || has_vector(b)) return result;
  if (!is_wide) {
    result.scalar_op = isa::with_condition(is_signed ? M::s_cmp_eq_i32 : M::s_cmp_eq_u32, test);
  } else if (test == isa::Condition::Eq || test == isa::Condition::Lg) {
    result.scalar_op = test == isa::Condition::Eq ? M::s_cmp_eq_u64 : M::s_cmp_lg_u64;
  }
  return result;
}

Operand Selector::compare_to_mask(const Comparison& comparison) {
  if (comparison.scalar_op == M::none) return out_.valu(comparison.vector_op, {comparison.left, comparison.right});
  out_.salu_to({}, comparison.scalar_op, comparison.left.operand, comparison.right.operand);
  return out_.mask_op(kMaskSelect, out_.constant_mask(true), out_.constant_mask(false));
}

Operand Selector::select_mask_logic(const ir::Instruction& instruction) {
  Value left = instruction.operands[0];
  Value right = instruction.operands[1];
  if (instruction.op == Op::Xor || instruction.op == Op::NotEqual)
    return out_.mask_op(kMaskXor, mask(left), mask(right));
  if (instruction.op == Op::Equal) return out_.mask_op({M::s_xnor_b32, M::s_xnor_b64}, mask(left), mask(right));
  WAVECC_ASSERT(instruction.op == Op::And || instruction.op == Op::Or);
  if (peel(left).is_negated) std::swap(left, right);
  const Condition second = peel(right);
  const MaskOp plain = instruction.op == Op::And ? kMaskAnd : kMaskOr;
  const MaskOp negating = instruction.op == Op::And ? kMaskAndNot : kMaskOrNot;
  const Operand first = mask(left);
  return out_.mask_op(second.is_negated ? negating : plain, first, mask(second.value));
}

Operand Selector::select_condition(Value value) {
  const ir::Instruction& instruction = function_[value];
  if (instruction.op == Op::AnyInWave || instruction.op == Op::IsWholeWave) {
    const bool is_negated = set_scc(value);
    return out_.mask_op(kMaskSelect, out_.constant_mask(!is_negated), out_.constant_mask(is_negated));
  }
  if (instruction.op == Op::IsStackFull) {
    set_scc(value);
    return out_.mask_op(kMaskSelect, out_.constant_mask(true), out_.constant_mask(false));
  }
  if (instruction.op == Op::IsInSpace) {
    const Operand high = words(instruction.operands[0])[1];
    const Operand wanted = aperture(static_cast<ir::AddressSpace>(instruction.immediate));
    return compare_to_mask({M::v_cmp_eq_u32, high.is_vector() ? M::none : M::s_cmp_eq_u32, wanted, high});
  }
  const Condition condition = peel(value);
  if (is_visible_comparison(condition.value) && (condition.value == value || uses_[condition.value.index] == 1)) {
    return compare_to_mask(comparison(condition));
  }
  if (condition.value == value) return select_mask_logic(instruction);
  return condition.is_negated ? out_.mask_op(kMaskNot, mask(condition.value)) : mask(condition.value);
}

bool Selector::set_scc(Value value) {
  const Condition condition = peel(value);
  const ir::Instruction& instruction = function_[condition.value];
  if (instruction.op == Op::IsStackFull) {
    out_.salu_to({}, M::s_cmp_gt_u32, machine::named(machine::kFramePointer), machine::named(machine::kStackLimit));
    return condition.is_negated;
  }
  // In a later block, EXEC may hold other lanes.
  if (instruction.op == Op::IsWholeWave && instruction.block == block_) {
    out_.salu_to({}, out_.for_wave({M::s_cmp_eq_u32, M::s_cmp_eq_u64}), out_.exec(), out_.constant_mask(true));
    return condition.is_negated;
  }
  if (instruction.op == Op::AnyInWave && instruction.block == block_) {
    out_.mask_op(kMaskAnd, mask(instruction.operands[0]), out_.exec());
    return condition.is_negated;
  }
  if (is_visible_comparison(condition.value)) {
    const Comparison compared = comparison({condition.value, false});
    if (compared.scalar_op != M::none) {
      out_.salu_to({}, compared.scalar_op, compared.left.operand, compared.right.operand);
      return condition.is_negated;
    }
  }
  out_.mask_op(kMaskAnd, mask(condition.value), out_.exec());
  return condition.is_negated;
}

Words Selector::choose(Value condition, const Words& if_true, const Words& if_false) {
  const bool stays_scalar = !plan_.is_divergent(condition, block_) && !has_vector(if_true) && !has_vector(if_false);
  const Condition peeled = peel(condition);
  const Operand lanes = stays_scalar ? Operand{} : mask(peeled.value);
  const bool is_negated = stays_scalar ? set_scc(condition) : peeled.is_negated;
  const Words& if_set = is_negated ? if_false : if_true;
  const Words& if_clear = is_negated ? if_true : if_false;
  Words result = words_of(stays_scalar ? out_.sgprs(if_set.size()) : out_.vgprs(if_set.size()));
  for (size_t index = 0; index < result.size(); ++index) {
    if (if_set[index] == if_clear[index]) {
      result[index] = if_set[index];
    } else if (stays_scalar) {
      out_.salu_to(result[index], M::s_cselect_b32, if_set[index], if_clear[index]);
    } else {
      out_.valu_to(result[index], M::v_cndmask_b32, {if_clear[index], if_set[index], lanes});
    }
  }
  return result;
}

Words Selector::select_choice(const ir::Instruction& instruction) {
  const Value condition = instruction.operands[0];
  if (instruction.type != Type::I1) {
    const Words if_true = words(instruction.operands[1]);
    return choose(condition, if_true, words(instruction.operands[2]));
  }
  const Operand lanes = mask(condition);
  const Operand if_true = out_.mask_op(kMaskAnd, mask(instruction.operands[1]), lanes);
  const Operand if_false = out_.mask_op(kMaskAndNot, mask(instruction.operands[2]), lanes);
  return {out_.mask_op(kMaskOr, if_true, if_false)};
}

void Selector::select_branch(Value value) {
  if (!plan_.is_divergent(value, block_)) {
    masks_.branch_on_scc(set_scc(value));
    return;
  }
  const Condition condition = peel(value);
  LaneTest test;
  test.mask = [&] { return std::pair(mask(condition.value), condition.is_negated); };
  // v_cmpx saves nothing where it also writes an SGPR pair, or needs a wait.
  if (!target_.family->cmpx_writes_mask && !target_.hazards.cmpx_after_exec_read &&
      is_visible_comparison(condition.value) && uses_[condition.value.index] == 1 &&
      function_[condition.value].block == block_) {
    test.narrow_exec = [&](bool outcome) {
      const Comparison compared = comparison({condition.value, condition.is_negated == outcome});
      out_.valu_to({}, writing_exec(compared.vector_op), {compared.left, compared.right});
    };
  }
  masks_.branch_on_lanes(test);
}

}  // namespace wavecc::isel
