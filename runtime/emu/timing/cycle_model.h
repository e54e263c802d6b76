// An estimate of the clocks that a dispatch takes on kComputeUnits units, from the executed instructions alone.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "runtime/emu/launch.h"
#include "runtime/emu/timing/caches.h"
#include "runtime/emu/timing/wave_clock.h"

namespace wavecc::emu {

// Totals over every wave that executed one instruction.
struct InstructionProfile {
  uint64_t executions = 0;
  uint64_t instructions = 0;  // the same, but 0 for a hint
  uint64_t active_lanes = 0;
  uint64_t clocks = 0;  // that its waves spent on it, stalls included
  uint64_t extra_cache_lines = 0;
  uint64_t bank_conflicts = 0;  // in clocks

  InstructionProfile& operator+=(const InstructionProfile& other);
};

class CycleModel {
 public:
  CycleModel(const Launch& launch, bool keeps_profile);

  void attach(Group& group);

  // After the dispatch.
  uint64_t cycles() const;
  const std::unordered_map<const Step*, InstructionProfile>& profile() const { return profile_; }

 private:
  class GroupClock;

  // The clocks of a group that has the GPU to itself.
  struct Alone {
    double clocks = 0;  // if every line that it touches first comes from DRAM
    double spare = 0;   // how many fewer if other groups have had them all
  };

  std::array<double, kCacheLevels> cache_sharers() const;
  double clocks_of(const Alone& group) const;
  double dram_lines() const;
  double round_time(uint64_t groups) const;

  const Launch& launch_;
  Machine machine_;
  bool keeps_profile_;

  std::mutex mutex_;
  Demands demands_ = {};
  Traffic traffic_;
  Alone all_groups_;  // summed
  Alone longest_group_;
  std::unordered_map<uint64_t, uint64_t> footprint_;  // a bit for each line that was touched, 64 to an entry
  uint64_t footprint_lines_ = 0;
  std::unordered_set<uint64_t> code_lines_;
  std::unordered_map<uint64_t, uint64_t> atomics_;  // by address: how many lanes have updated it
  std::unordered_map<const Step*, InstructionProfile> profile_;
};

}  // namespace wavecc::emu
