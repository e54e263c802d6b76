// The lanes that reach a barrier are those of the exec mask, since a wave goes there only with all its live lanes.
#include "runtime/emu/check/barriers.h"

#include <bit>

#include "support/format.h"

namespace wavecc::emu {
namespace {

uint64_t arrived_lanes(const Wave& wave) { return wave.state == WaveState::Ended ? 0 : wave.exec(); }

}  // namespace

BarrierCheck::BarrierCheck(const Group& group) : group_(group), misses_(group.waves.size()) {
  started_lanes_.reserve(group.waves.size());
  for (const Wave& wave : group.waves) started_lanes_.push_back(wave.exec());
}

void BarrierCheck::note_arrivals() {
  const Wave* waiter = nullptr;
  unsigned arrived = 0;
  for (const Wave& wave : group_.waves) {
    if (waiter == nullptr && arrived_lanes(wave) != 0) waiter = &wave;
    arrived += std::popcount(arrived_lanes(wave) & started_lanes_[wave.index]);
  }
  if (waiter == nullptr) return;
  for (const Wave& wave : group_.waves) {
    const uint64_t absent = started_lanes_[wave.index] & ~arrived_lanes(wave);
    if (absent != 0 && misses_[wave.index].barrier == nullptr)
      misses_[wave.index] = {waiter->paused_at, waiter, static_cast<unsigned>(std::countr_zero(absent)), arrived};
  }
}

void BarrierCheck::report(uint32_t suspects, Findings& findings) const {
  for (const Wave& wave : group_.waves) {
    const Miss& miss = misses_[wave.index];
    if (miss.barrier == nullptr || (suspects >> wave.index & 1) == 0) continue;
    findings.add(*miss.waiter, *miss.barrier, [&] {
      const std::array<uint32_t, 3> thread = group_.thread_of(wave, miss.lane);
      return formatted(
          "divergent barrier: only {} of the block's {} threads reach it, and thread ({}, {}, {}) never does",
          miss.arrived, group_.size[0] * group_.size[1] * group_.size[2], thread[0], thread[1], thread[2]);
    });
  }
}

}  // namespace wavecc::emu
