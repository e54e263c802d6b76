// Finds barriers that part of a work-group never reaches.
//
// From sm_70 on a barrier waits only for live threads, and machine code does not tell a thread that returns early from
// one that wrongly goes round the barrier and then ends. So unless the checks are strict, a missed barrier is a finding
// only where it does harm: the wave that missed it has raced with another. One that hangs is the scheduler's deadlock.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/emu/check/findings.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

// Follows one work-group, from before its first step.
class BarrierCheck {
 public:
  explicit BarrierCheck(const Group& group);

  // Call when a barrier opens.
  void note_arrivals();
  // For the waves that have a bit in `suspects`.
  void report(uint32_t suspects, Findings& findings) const;

 private:
  // The first barrier that some of a wave's lanes missed.
  struct Miss {
    const Step* barrier = nullptr;
    const Wave* waiter = nullptr;
    unsigned lane = 0;
    unsigned arrived = 0;  // threads of the group
  };

  const Group& group_;
  std::vector<uint64_t> started_lanes_;  // by wave
  std::vector<Miss> misses_;
};

}  // namespace wavecc::emu
