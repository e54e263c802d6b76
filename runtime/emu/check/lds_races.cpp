// Remembers the latest write and reads of each dword of LDS, and compares every access with them.
#include "runtime/emu/check/lds_races.h"

#include <algorithm>
#include <utility>

#include "support/format.h"

namespace wavecc::emu {

LdsRaceCheck::LdsRaceCheck(const Group& group, Findings& findings)
    : findings_(findings), dwords_(group.lds.size()), acquired_(group.waves.size()) {}

void LdsRaceCheck::check(const Wave& wave, const Step& step, const MemoryAccess& access, uint32_t number) {
  Use use{&step, number, static_cast<uint8_t>(wave.index)};
  if (access.transfer == Transfer::Atomic) {
    const bool exchanges = step.info->atomic == isa::AtomicOp::Swap || step.info->atomic == isa::AtomicOp::CompareSwap;
    use.kind = exchanges ? Kind::Exchange : Kind::Atomic;
    released_[use.wave] = number;
    if (!step.instruction.dst[0].is_none()) synchronise(use);
  }
  // A flat load that passes the caches is an atomic one, such as starts a loop of compare-and-swaps.
  if (access.transfer == Transfer::Load && step.reach != Reach::Unit) use.kind = Kind::Atomic;
  if ((waves_at_flags_ >> wave.index & 1) != 0) use.kind = Kind::Flag;
  if (use.kind == Kind::Flag) synchronise(use);
  forget_flag(wave.index);
  uint64_t previous = ~uint64_t{0};
  for_each_lane(access.lanes, [&](unsigned lane) {
    const uint64_t offset = access.address[lane];
    if (std::exchange(previous, offset) == offset) return;
    uint32_t bytes = ((1U << access.bytes) - 1) << offset % 4;
    for (uint64_t index = offset / 4; bytes != 0; ++index, bytes >>= 4) {
      use.bytes = bytes & 15;
      Dword& dword = dwords_[index];
      if (dword.write.kind == Kind::Exchange && use.kind == Kind::Plain) synchronise(use);
      const Use* earlier =
          access.transfer == Transfer::Load ? note_read(dword, use) : note_write(dword, use, wave.group->lds[index]);
      if (earlier != nullptr) [[unlikely]]
        report(wave, step, lane, offset, *earlier);
    }
  });
}

void LdsRaceCheck::note_global_access(const Wave& wave, const Step& step, const MemoryAccess& access, uint32_t number) {
  forget_flag(wave.index);
  if (access.transfer != Transfer::Load) released_[wave.index] = std::max(released_[wave.index], number);
  const bool reads_afresh = access.transfer == Transfer::Atomic
                                ? !step.instruction.dst[0].is_none()
                                : access.transfer == Transfer::Load && step.reach != Reach::Unit;
  if (reads_afresh) acquired_[wave.index] = released_;
}

bool LdsRaceCheck::races(const Use& earlier, const Use& later) const {
  if (earlier.wave == later.wave || earlier.number <= published_[earlier.wave]) return false;
  if ((earlier.bytes & later.bytes) == 0 || earlier.number <= acquired_[later.wave][earlier.wave]) return false;
  if (earlier.kind == Kind::Exchange || later.kind == Kind::Exchange) return false;
  if (earlier.kind == Kind::Flag || later.kind == Kind::Flag) return false;
  return earlier.kind == Kind::Plain || later.kind == Kind::Plain;
}

const LdsRaceCheck::Use* LdsRaceCheck::note_read(Dword& dword, const Use& use) {
  if (dword.reads[0].wave != use.wave) dword.reads[1] = dword.reads[0];
  dword.reads[0] = use;
  return races(dword.write, use) ? &dword.write : nullptr;
}

const LdsRaceCheck::Use* LdsRaceCheck::note_write(Dword& dword, const Use& use, uint32_t value) {
  // Writing what is already there changes nobody's result, as when every wave raises the same flag.
  if (use.kind == Kind::Plain && dword.value == value) {
    if (races(dword.write, use)) dword.write = {};
    return nullptr;
  }
  dword.value = value;
  if (races(dword.write, use)) return &dword.write;
  dword.write = use;
  for (const Use& read : dword.reads)
    if (races(read, use)) return &read;
  return nullptr;
}

// All atomics and flags share one clock, which may miss a race but never invents one.
void LdsRaceCheck::synchronise(const Use& use) {
  released_[use.wave] = use.number;
  acquired_[use.wave] = released_;
  has_acquired_ = true;
}

void LdsRaceCheck::report(const Wave& wave, const Step& step, unsigned lane, uint64_t offset, const Use& earlier) {
  racing_waves_ |= 1U << wave.index | 1U << earlier.wave;
  findings_.add(wave, step, [&] {
    const std::array<uint32_t, 3> thread = wave.group->thread_of(wave, lane);
    const auto verb = [](const Step& at) { return at.info->has(isa::kLoad) ? "reads" : "writes"; };
    return formatted(
        "shared-memory race: thread ({}, {}, {}) {} offset {}, which wave {} {} at {} with no wait and barrier between",
        thread[0], thread[1], thread[2], verb(step), offset, earlier.wave, verb(*earlier.step),
        describe_step(wave, *earlier.step));
  });
}

}  // namespace wavecc::emu
