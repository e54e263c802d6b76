// Reading a register in other lanes, and the patterns of lanes that DPP and swizzles spell out.
#pragma once

#include <cstdint>

#include "runtime/emu/wave.h"

namespace wavecc::emu {

// A copy of one register in all lanes. Those that are not readable hold 0, and so does LaneRouting::kNoLane.
class LaneTable {
 public:
  LaneTable(const Wave& wave, unsigned row, uint64_t readable) {
    for (unsigned half = 0; half < wave.halves; ++half) {
      const uint32_t lanes = half_of(readable, half);
      const Row& from = wave.rows[half][row];
      uint32_t* to = values_ + half * kRowLanes;
      for (unsigned i = 0; i < kRowLanes; ++i) to[i] = from.lane[i] & lane_flag(lanes, i);
    }
    values_[LaneRouting::kNoLane] = 0;
  }

  void read(const Row& sources, Row& __restrict result) const {
    for (unsigned i = 0; i < kRowLanes; ++i) result.lane[i] = values_[static_cast<int>(sources.lane[i])];
  }

 private:
  alignas(Row) uint32_t values_[kMaxLanes + 1];
};

// The lanes whose source exists and is readable.
uint64_t lanes_that_read(const Wave& wave, const LaneRouting& routing, uint64_t readable);

// These fill in `step.routing`, or return false for a pattern that has no meaning or is not emulated.
bool route_dpp(Step& step, const isa::Target& target);
bool route_swizzle(Step& step, const isa::Target& target);

}  // namespace wavecc::emu
