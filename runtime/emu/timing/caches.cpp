#include "runtime/emu/timing/caches.h"

#include <algorithm>

namespace wavecc::emu {

GroupCaches::GroupCaches(const Machine& machine, size_t waves, std::array<double, kCacheLevels> sharers)
    : machine_(machine), room_(), times_(waves) {
  for (unsigned level = 0; level < kCacheLevels; ++level)
    room_[level] = machine.caches[level].bytes / (sharers[level] * static_cast<double>(waves * machine.line_bytes));
}

// kCacheLevels stands for DRAM.
unsigned GroupCaches::level_after(uint64_t elapsed) const {
  unsigned level = 0;
  while (level < kCacheLevels && static_cast<double>(elapsed) * static_cast<double>(misses_[level]) >=
                                     room_[level] * static_cast<double>(touches_))
    ++level;
  return level;
}

Fetch GroupCaches::touch(unsigned wave, std::span<const uint64_t> lines, Space space, unsigned nearest) {
  const bool is_scratch = space == Space::Scratch;
  auto latency_of = [&](unsigned level) {
    if (level == 0 && space == Space::Constant) return Machine::kScalarLoadLatency;
    return level < kCacheLevels ? machine_.caches[level].latency : machine_.dram_latency;
  };
  Fetch fetch;
  // Groups take turns on a unit, so what they all load by scalar instructions stays in its scalar cache.
  unsigned if_shared = 0;
  for (const uint64_t line : lines) {
    const uint64_t now = ++times_[wave];
    const auto [entry, is_first] =
        last_touches_.try_emplace(is_scratch ? kScratchLines * (wave + 1) + line : line, now);
    const unsigned found =
        is_first ? kCacheLevels : level_after(std::max(now, entry->second) - std::min(now, entry->second));
    entry->second = now;
    ++touches_;
    for (unsigned level = 0; level < found; ++level) ++misses_[level];
    if (is_first && !is_scratch) ++traffic_.first_touches;
    // Scratch that is evicted has to be written out as well as read back.
    if (!is_first && found == kCacheLevels) traffic_.evicted += is_scratch ? 2 : 1;
    // A store allocates its line without reading it.
    const unsigned level = is_first && is_scratch ? kL2 : std::max(found, nearest);
    fetch.latency = std::max(fetch.latency, latency_of(level));
    if_shared = std::max(if_shared, latency_of(!is_first ? level : space == Space::Constant ? 0 : kL2));
    fetch.l2_lines += level >= kL2 && space != Space::Constant ? 1 : 0;
  }
  fetch.spare = fetch.latency - if_shared;
  return fetch;
}

}  // namespace wavecc::emu
