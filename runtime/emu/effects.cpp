// What an instruction's operands stand for: the registers that it reads and writes, and its scalar values.
#include "isa/immediates.h"
#include "runtime/emu/gpu.h"
#include "runtime/emu/prepare.h"

namespace wavecc::emu {
namespace {

using isa::Op;

bool is_hint(const isa::Instruction& instruction) {
  switch (instruction.op) {
    case Op::s_nop:
    case Op::s_waitcnt:
    case Op::s_waitcnt_vscnt:
    case Op::s_waitcnt_vmcnt:
    case Op::s_waitcnt_lgkmcnt:
    case Op::s_wait_loadcnt:
    case Op::s_wait_storecnt:
    case Op::s_wait_dscnt:
    case Op::s_wait_kmcnt:
    case Op::s_wait_expcnt:
    case Op::s_wait_samplecnt:
    case Op::s_wait_bvhcnt:
    case Op::s_wait_loadcnt_dscnt:
    case Op::s_wait_storecnt_dscnt:
    case Op::s_wait_idle:
    case Op::s_waitcnt_depctr:
    case Op::s_clause:
    case Op::s_delay_alu:
    case Op::s_set_inst_prefetch_distance:
      return true;
    default:
      return instruction.op == Op::s_sendmsg && instruction.immediate == isa::kMessageDeallocateVgprs;
  }
}

Unit unit_of(const Step& step) {
  if (is_hint(step.instruction)) return Unit::Hint;
  if (step.info->is_valu()) return Unit::Valu;
  if (step.info->is_vmem()) return Unit::Vmem;
  if (step.info->is_lds()) return Unit::Lds;
  return step.info->is_smem() ? Unit::Smem : Unit::Salu;
}

Reach reach_of(const isa::Instruction& instruction, const isa::Target& target) {
  const auto has = [&](unsigned bits) { return (instruction.cache & bits) == bits; };
  switch (target.memory_model) {
    case isa::MemoryModel::Gfx942:
      return has(isa::kSc1) ? Reach::Device : has(isa::kSc0) ? Reach::Group : Reach::Unit;
    case isa::MemoryModel::Gfx10:
      return has(isa::kGlc | isa::kDlc) ? Reach::Device : has(isa::kGlc) ? Reach::Group : Reach::Unit;
    case isa::MemoryModel::Gfx12: {
      const isa::CacheScope scope = isa::scope_in(instruction.cache);
      return scope >= isa::CacheScope::Device   ? Reach::Device
             : scope == isa::CacheScope::Engine ? Reach::Group
                                                : Reach::Unit;
    }
    case isa::MemoryModel::Gfx9:
    case isa::MemoryModel::Gfx90a:
    case isa::MemoryModel::Gfx11:
      break;
  }
  return has(isa::kGlc) ? Reach::Device : Reach::Unit;
}

void add_use(std::vector<RegisterUse>& uses, const isa::Operand& operand, unsigned slot = RegisterUse::kImplicit) {
  if (!operand.is_register() || operand.is_sgpr(isa::kNull)) return;
  const unsigned base = operand.is_sgpr() ? 0 : operand.is_vgpr() ? kFirstVgpr : kFirstAgpr;
  uses.push_back({static_cast<uint16_t>(base + operand.index), operand.count, static_cast<uint8_t>(slot)});
}

void add_uses(Step& step, const isa::Instruction& instruction, const isa::Target& target) {
  const isa::OpInfo& info = isa::info(instruction.op);
  for (unsigned slot = 0; slot < instruction.src.size(); ++slot) add_use(step.reads, instruction.src[slot], slot);
  for (unsigned slot = 0; slot < instruction.dst.size(); ++slot) add_use(step.writes, instruction.dst[slot], slot);
  // A d16 load merges when its data arrives, not when it is issued.
  if (info.has(isa::kReadsDestination) && !info.has(isa::kLoad)) add_use(step.reads, instruction.dst[0]);
  if (info.has(isa::kReadsVcc)) add_use(step.reads, isa::vcc(target));
  if (info.has(isa::kReadsM0)) add_use(step.reads, isa::sgpr(isa::kM0));
  if (info.has(isa::kReadsExec)) add_use(step.reads, isa::exec(target));
  if (info.has(isa::kWritesExec)) add_use(step.writes, isa::exec(target));
}

uint64_t aperture_bound(unsigned number) {
  const uint32_t aperture = number <= isa::kSharedLimit ? kSharedAperture : kPrivateAperture;
  const bool is_limit = number == isa::kSharedLimit || number == isa::kPrivateLimit;
  return uint64_t{aperture} << 32 | (is_limit ? 0xffffffffU : 0);
}

}  // namespace

ScalarSource scalar_source(const isa::Operand& operand, unsigned dwords) {
  const uint64_t width = dwords > 1 ? ~uint64_t{0} : 0xffffffff;
  if (operand.is_constant()) return {.constant = operand.bits() & width};
  if (!operand.is_sgpr() || operand.index == isa::kNull) return {};
  if (operand.index >= isa::kSharedBase && operand.index <= isa::kPrivateLimit)
    return {.constant = aperture_bound(operand.index) & width};
  const bool is_pair = dwords > 1 && operand.index + 1U < isa::kScalarRegisterCount;
  return {.low = static_cast<uint8_t>(operand.index),
          .high = is_pair ? static_cast<uint8_t>(operand.index + 1) : kZeroSlot};
}

ScalarTarget scalar_target(const isa::Operand& operand) {
  if (!operand.is_sgpr() || operand.index == isa::kNull || operand.index >= isa::kScalarRegisterCount) return {};
  return {static_cast<uint8_t>(operand.index),
          operand.count > 1 ? static_cast<uint8_t>(operand.index + 1) : kDiscardSlot};
}

void describe_effects(Step& step, const isa::Target& target) {
  step.unit = unit_of(step);
  step.reach = reach_of(step.instruction, target);
  step.counters = counter_effects(step.instruction, target);
  add_uses(step, step.instruction, target);
  if (step.instruction.is_dual()) add_uses(step, isa::second_half(step.instruction), target);
}

}  // namespace wavecc::emu
