// Which cache has each line that a work-group touches.
//
// The emulator runs waves and groups in an order that no GPU would, so the caches cannot simply be simulated. Instead a
// line stays in a cache until as many bytes as it holds have come in since the line was last touched. Time is told by
// how many lines a wave has touched, and all the resident waves are taken to miss as often as this group's have.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/emu/timing/costs.h"

namespace wavecc::emu {

// In lines.
struct Traffic {
  uint64_t first_touches = 0;  // of global memory, summed over groups
  uint64_t evicted = 0;        // to DRAM, and needed again

  void operator+=(const Traffic& other) { first_touches += other.first_touches, evicted += other.evicted; }
};

// Of one access.
struct Fetch {
  unsigned latency = 0;
  unsigned spare = 0;     // how much less that is if another group has had the line
  unsigned l2_lines = 0;  // that pass between the unit and L2
};

class GroupCaches {
 public:
  // `sharers`: by level, how many groups like this one compete for a unit's part of it.
  GroupCaches(const Machine& machine, size_t waves, std::array<double, kCacheLevels> sharers);

  // `nearest` is the first level that may serve it: stores, atomics and coherent loads go to L2.
  Fetch touch(unsigned wave, std::span<const uint64_t> lines, Space space, unsigned nearest);

  const Traffic& traffic() const { return traffic_; }
  // Calls visit(line) for each line of global memory.
  template <typename Visit>
  void for_each_line(Visit visit) const {
    for (const auto& [line, time] : last_touches_)
      if (line < kScratchLines) visit(line);
  }

 private:
  static constexpr uint64_t kScratchLines = uint64_t{1} << 56;  // for each wave, from here on

  unsigned level_after(uint64_t elapsed) const;

  const Machine& machine_;
  std::array<double, kCacheLevels> room_;  // in lines, for each of the group's waves
  std::vector<uint64_t> times_;            // by wave
  std::unordered_map<uint64_t, uint64_t> last_touches_;
  uint64_t touches_ = 0;
  std::array<uint64_t, kCacheLevels> misses_ = {};
  Traffic traffic_;
};

}  // namespace wavecc::emu
