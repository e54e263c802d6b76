// The counter rules of each family.
#include "runtime/emu/wait_counters.h"

#include <iterator>

namespace wavecc::emu {
namespace {

using isa::Generation;
using isa::Op;

// By Generation.
constexpr CounterRules kRules[] = {
    {{"vmcnt", "lgkmcnt"}, {15, 15}, kVm, kLgkm, true, true},
    {{"vmcnt", "lgkmcnt"}, {63, 15}, kVm, kLgkm, true, true},
    {{"vmcnt", "lgkmcnt", "vscnt"}, {63, 63, 63}, kVs, kLgkm, false, true},
    {{"vmcnt", "lgkmcnt", "vscnt"}, {63, 63, 63}, kVs, kLgkm, false, true},
    {{"loadcnt", "dscnt", "storecnt", "kmcnt"}, {63, 63, 63, 31}, kVs, kKm, false, false},
};
static_assert(std::size(kRules) == isa::kGenerationCount);

WaitCounts awaited_counts(const isa::Instruction& instruction, const isa::Target& target) {
  const unsigned bits = instruction.immediate;
  WaitCounts counts = {kNoWait, kNoWait, kNoWait, kNoWait};
  const auto with = [&](WaitCounter counter, unsigned field) {
    const uint8_t all_ones = counter_rules(target).limits[counter];
    if ((field & all_ones) != all_ones) counts[counter] = field & all_ones;
    return counts;
  };
  switch (instruction.op) {
    case Op::s_waitcnt:
      if (target.family->generation == Generation::Gfx11) {
        with(kVm, bits >> 10);
        return with(kLgkm, bits >> 4);
      }
      with(kVm, (bits >> 14) << 4 | (bits & 15));
      return with(kLgkm, bits >> 8);
    case Op::s_waitcnt_vmcnt:
    case Op::s_wait_loadcnt:
      return with(kVm, bits);
    case Op::s_waitcnt_lgkmcnt:
    case Op::s_wait_dscnt:
      return with(kLgkm, bits);
    case Op::s_waitcnt_vscnt:
    case Op::s_wait_storecnt:
      return with(kVs, bits);
    case Op::s_wait_kmcnt:
      return with(kKm, bits);
    case Op::s_wait_loadcnt_dscnt:
    case Op::s_wait_storecnt_dscnt:
      with(instruction.op == Op::s_wait_loadcnt_dscnt ? kVm : kVs, bits >> 8);
      return with(kLgkm, bits);
    case Op::s_wait_idle:
      return {};
    default:
      return counts;
  }
}

}  // namespace

const CounterRules& counter_rules(const isa::Target& target) {
  return kRules[static_cast<unsigned>(target.family->generation)];
}

CounterEffects counter_effects(const isa::Instruction& instruction, const isa::Target& target) {
  const isa::OpInfo& info = isa::info(instruction.op);
  const CounterRules& rules = counter_rules(target);
  CounterEffects effects{.waits_until = awaited_counts(instruction, target)};
  if (info.is_smem() || instruction.op == Op::s_sendmsg_rtn_b32 || instruction.op == Op::s_sendmsg_rtn_b64) {
    effects.incremented = 1 << rules.of_scalar_loads;
    effects.is_unordered = true;
  } else if (info.is_lds()) {
    effects.incremented = 1 << kLgkm;
  } else if (info.format == isa::Format::GLOBAL && info.has(isa::kCacheControl)) {
    effects.incremented = instruction.op == Op::global_inv ? 1 << kVm : 1 << kVs;
  } else if (info.is_vmem() && !info.has(isa::kCacheControl)) {
    effects.incremented = 1 << (instruction.dst[0].is_none() ? rules.of_stores : kVm);
    if (info.format == isa::Format::FLAT) effects.incremented |= 1 << kLgkm;
    effects.is_unordered = info.format == isa::Format::FLAT && rules.flat_is_unordered;
  }
  return effects;
}

}  // namespace wavecc::emu
