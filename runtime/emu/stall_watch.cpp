// Brent's cycle detection on a hash of a work-group's registers.
#include "runtime/emu/stall_watch.h"

#include <bit>

#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

// Hashing is not free, so only every so many rounds count.
constexpr uint64_t kRoundsPerLook = 16;

uint64_t state_of(const Group& group) {
  uint64_t hash = 0;
  const auto mix = [&hash](uint64_t value) { hash = std::rotl((hash ^ value) * 0x9e3779b97f4a7c15U, 29); };
  for (const Wave& wave : group.waves) {
    if (wave.state != WaveState::Running) continue;
    mix(wave.step->address + (wave.scc ? 1 : 0));
    for (unsigned index = 0; index < isa::kScalarRegisterCount; index += 2) mix(wave.pair(index));
    for (const Row& row : wave.register_storage)
      for (unsigned i = 0; i < kRowLanes; i += 2) mix(uint64_t{row.lane[i]} << 32 | row.lane[i + 1]);
  }
  return hash;
}

uint64_t total(const Group& group, uint64_t Wave::* counter) {
  uint64_t sum = 0;
  for (const Wave& wave : group.waves) sum += wave.*counter;
  return sum;
}

}  // namespace

Stall StallWatch::look_at(const Group& group) {
  if (const uint64_t changes = total(group, &Wave::memory_changes); changes != memory_changes_) {
    *this = {};
    memory_changes_ = changes;
  }
  if (++rounds_ % kRoundsPerLook == 0) {
    const uint64_t state = state_of(group);
    const bool recurred = saved_round_ != 0 && state == saved_state_;
    if (recurred && total(group, &Wave::global_reads) == saved_reads_) return Stall::ForGood;
    if (recurred) period_ = rounds_ - saved_round_;
    if (!recurred && rounds_ >= saved_round_ + period_) period_ = 0;
    if (recurred || (period_ == 0 && std::has_single_bit(rounds_))) {
      saved_state_ = state;
      saved_reads_ = total(group, &Wave::global_reads);
      saved_round_ = rounds_;
    }
  }
  return period_ != 0 ? Stall::OnGlobalMemory : Stall::None;
}

}  // namespace wavecc::emu
