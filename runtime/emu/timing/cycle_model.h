// An estimate of the clocks that a dispatch takes on kComputeUnits units, from the executed instructions alone.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "runtime/emu/launch.h"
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
  // The 64-byte lines that were touched: a bit for each, by 4 KiB page.
  using Footprint = std::unordered_map<uint64_t, uint64_t>;

  double round_time(uint64_t groups) const;

  const Launch& launch_;
  Machine machine_;
  bool keeps_profile_;

  std::mutex mutex_;
  Demands demands_ = {};
  uint64_t group_clocks_ = 0;  // summed over groups, each as if alone
  uint64_t longest_group_ = 0;
  Footprint footprint_;
  std::unordered_map<const Step*, InstructionProfile> profile_;
};

}  // namespace wavecc::emu
