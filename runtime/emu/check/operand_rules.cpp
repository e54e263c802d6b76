// Operand rules, written apart from the encoder's so that each can catch the other's mistakes.
#include "runtime/emu/check/operand_rules.h"

#include <algorithm>
#include <set>

#include "runtime/emu/kernel.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using isa::Op;

bool is_gcn(const isa::Target& target) { return target.family->generation <= isa::Generation::Gfx9; }

bool is_64_bit_shift(Op op) { return op == Op::v_lshlrev_b64 || op == Op::v_lshrrev_b64 || op == Op::v_ashrrev_i64; }

// The decoder gives inline constants another kind. The two halves of a VOPD pair share one literal dword.
bool has_literal(const isa::Instruction& instruction) {
  const auto is_literal = [](const isa::Operand& operand) { return operand.kind == isa::OperandKind::Literal; };
  return std::any_of(instruction.src.begin(), instruction.src.end(), is_literal) ||
         std::any_of(instruction.dual.src.begin(), instruction.dual.src.end(), is_literal);
}

std::string check_constant_bus(const Step& step, const isa::Target& target) {
  if (!step.info->is_valu()) return {};
  const isa::Instruction& instruction = step.instruction;
  std::set<std::pair<unsigned, unsigned>> scalars;
  for (const RegisterUse& use : step.reads) {
    // The lane number of v_writelane does not travel on the bus when it is in m0.
    const bool is_free = use.first == isa::kM0 && instruction.op == Op::v_writelane_b32;
    if (!use.is_vector() && !is_free) scalars.emplace(use.first, use.count);
  }
  const size_t used = scalars.size() + (has_literal(instruction) ? 1 : 0);
  const size_t limit = is_gcn(target) || is_64_bit_shift(instruction.op) ? 1 : 2;
  if (used <= limit) return {};
  return formatted("{} SGPRs and literals are read, and the constant bus carries {}", used, limit);
}

std::string check_literal(const Step& step, const isa::Target& target) {
  const isa::Instruction& instruction = step.instruction;
  const bool is_long = step.info->format >= isa::Format::VOP3 || instruction.encoding == isa::Encoding::E64;
  if (is_gcn(target) && step.info->is_valu() && is_long && has_literal(instruction))
    return formatted("{} has no literal in a 64-bit VALU encoding", target.family->name);
  return {};
}

std::string check_registers(const Step& step, const Kernel& kernel) {
  const isa::Target& target = kernel.target();
  // VCC and the xnack mask take the top four of a GFX9 wave's SGPRs, and flat_scratch two more. On GFX8 a kernel that
  // uses neither need leave none.
  const bool has_flat_scratch =
      target.features.architected_scratch || kernel.descriptor().enable_flat_scratch_init != 0;
  const unsigned numbered = (kernel.descriptor().sgpr_blocks + 1) * 8 - (has_flat_scratch        ? 6
                                                                         : target.features.xnack ? 4
                                                                                                 : 0);
  for (const std::vector<RegisterUse>* uses : {&step.reads, &step.writes})
    for (const RegisterUse& use : *uses) {
      if (use.is_vector()) {
        if (target.features.aligned_vgpr_tuples && use.count > 1 && use.first % 2 != 0)
          return "a vector register tuple must start at an even register on this target";
      } else if (use.first < isa::kScalarRegisterCount && use.first % (use.count > 2 ? 4 : use.count) != 0) {
        return "an SGPR pair must start at an even register, and a longer tuple at a multiple of 4";
      } else if (is_gcn(target) && use.first < target.addressable_sgprs && use.end() > numbered) {
        return formatted("s{} is beyond the {} SGPRs that the kernel declared", use.end() - 1, numbered);
      }
    }
  return {};
}

// The VGPR that a half reads through its third port, or an empty operand.
isa::Operand addend_of(const isa::Instruction& half) {
  return isa::info(half.op).has(isa::kReadsDestination) ? half.dst[0] : half.src[2];
}

std::string check_dual_banks(const Step& step, const isa::Target& target) {
  if (!step.instruction.is_dual()) return {};
  const isa::Instruction& first = step.instruction;
  const isa::Instruction second = isa::second_half(first);
  const auto collide = [](const isa::Operand& a, const isa::Operand& b, unsigned banks) {
    return a.is_vgpr() && b.is_vgpr() && a.index % banks == b.index % banks;
  };
  // Of two moves, GFX12 takes the second's source through the third port.
  if (target.family->generation == isa::Generation::Gfx12 && first.op == Op::v_mov_b32 && second.op == Op::v_mov_b32)
    return {};
  for (unsigned slot = 0; slot < 2; ++slot)
    if (collide(first.src[slot], second.src[slot], 4))
      return formatted("the two src{} of a VOPD pair are in the same register bank", slot);
  if (collide(addend_of(first), addend_of(second), 2)) return "the two addends of a VOPD pair have the same parity";
  return {};
}

std::string check_errata(const Step& step, const Kernel& kernel) {
  const isa::Target& target = kernel.target();
  const isa::Instruction& instruction = step.instruction;
  // Where only the low half of the result matters, LLVM leaves the addend's high half undefined and may overlap that.
  const auto overwritten = [&](const isa::Operand& source) {
    return isa::registers(source.kind, source.index, 1).overlaps(instruction.dst[0]);
  };
  if (target.hazards.mad64_overlap && (instruction.op == Op::v_mad_u64_u32 || instruction.op == Op::v_mad_i64_i32) &&
      std::any_of(instruction.src.begin(), instruction.src.end(), overwritten))
    return "the destination of a 64-bit multiply-add must not overlap a source on this target";
  // The fault is a read of the register after the amount, so it bites only at the end of the allocation.
  if (target.hazards.shift64_amount && is_64_bit_shift(instruction.op) && instruction.src[0].is_vgpr() &&
      instruction.src[0].index + 1U == kernel.row_count())
    return "a 64-bit shift must not take its amount from the last allocated VGPR on this target";
  if (target.hazards.negative_scratch_offset && step.info->format == isa::Format::SCRATCH &&
      instruction.src[2].is_sgpr() && instruction.offset < 0)
    return "a scratch access with an SGPR base and a negative offset faults on GFX9";
  constexpr unsigned kFaultyBranch = 0x3f;
  if (target.hazards.branch_of_63 && step.info->has(isa::kBranch) && instruction.immediate == kFaultyBranch)
    return "a branch must not go 63 dwords forward on this target";
  return {};
}

}  // namespace

std::string broken_operand_rule(const Step& step, const Kernel& kernel) {
  const isa::Target& target = kernel.target();
  for (std::string rule : {check_registers(step, kernel), check_literal(step, target), check_constant_bus(step, target),
                           check_dual_banks(step, target), check_errata(step, kernel)})
    if (!rule.empty()) return rule;
  return {};
}

}  // namespace wavecc::emu
