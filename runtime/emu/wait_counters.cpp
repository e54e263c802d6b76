// The counter rules of GFX9 and GFX11.
#include "runtime/emu/wait_counters.h"

namespace wavecc::emu {
namespace {

using isa::Op;

uint8_t count_in(unsigned bits, unsigned all_ones) {
  return (bits & all_ones) == all_ones ? kNoWait : static_cast<uint8_t>(bits & all_ones);
}

std::array<uint8_t, kWaitCounterCount> awaited_counts(const isa::Instruction& instruction, const isa::Target& target) {
  const unsigned bits = instruction.immediate;
  switch (instruction.op) {
    case Op::s_waitcnt:
      if (target.is_gfx9()) return {count_in((bits >> 14) << 4 | (bits & 15), 63), count_in(bits >> 8, 15), kNoWait};
      return {count_in(bits >> 10, 63), count_in(bits >> 4, 63), kNoWait};
    case Op::s_waitcnt_vmcnt:
      return {count_in(bits, 63), kNoWait, kNoWait};
    case Op::s_waitcnt_lgkmcnt:
      return {kNoWait, count_in(bits, 63), kNoWait};
    case Op::s_waitcnt_vscnt:
      return {kNoWait, kNoWait, count_in(bits, 63)};
    case Op::s_wait_idle:
      return {0, 0, 0};
    default:
      return {kNoWait, kNoWait, kNoWait};
  }
}

}  // namespace

CounterEffects counter_effects(const isa::Instruction& instruction, const isa::Target& target) {
  const isa::OpInfo& info = isa::info(instruction.op);
  CounterEffects effects{.waits_until = awaited_counts(instruction, target)};
  if (info.is_smem() || instruction.op == Op::s_sendmsg_rtn_b32 || instruction.op == Op::s_sendmsg_rtn_b64) {
    effects.incremented = 1 << kLgkm;
    effects.is_unordered = true;
  } else if (info.is_lds()) {
    effects.incremented = 1 << kLgkm;
  } else if (info.is_vmem() && !info.has(isa::kCacheControl)) {
    effects.incremented = target.is_gfx11() && instruction.dst[0].is_none() ? 1 << kVs : 1 << kVm;
    if (info.format == isa::Format::FLAT) effects.incremented |= 1 << kLgkm;
    effects.is_unordered = info.format == isa::Format::FLAT && target.is_gfx9();
  }
  return effects;
}

}  // namespace wavecc::emu
