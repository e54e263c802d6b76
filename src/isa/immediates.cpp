// Where each family keeps the counters in s_waitcnt's immediate.
#include "isa/immediates.h"

#include <algorithm>

namespace wavecc::isa {

WaitCounts wait_count_limits(const Target& target) {
  return target.is_gfx9() ? WaitCounts{.vm = 63, .lgkm = 15, .exp = 7} : WaitCounts{.vm = 63, .lgkm = 63, .exp = 7};
}

uint16_t pack_wait_counts(WaitCounts counts, const Target& target) {
  const WaitCounts limits = wait_count_limits(target);
  const unsigned vm = std::min(counts.vm, limits.vm);
  const unsigned lgkm = std::min(counts.lgkm, limits.lgkm);
  const unsigned exp = std::min(counts.exp, limits.exp);
  if (target.is_gfx9()) return static_cast<uint16_t>((vm & 15) | exp << 4 | lgkm << 8 | (vm >> 4) << 14);
  return static_cast<uint16_t>(exp | lgkm << 4 | vm << 10);
}

WaitCounts unpack_wait_counts(uint16_t immediate, const Target& target) {
  const WaitCounts limits = wait_count_limits(target);
  auto field = [](unsigned bits, uint8_t limit) {
    return (bits & limit) == limit ? WaitCounts::kNoWait : static_cast<uint8_t>(bits & limit);
  };
  if (target.is_gfx9()) {
    return {.vm = field((immediate & 15) | (immediate >> 14) << 4, limits.vm),
            .lgkm = field(immediate >> 8, limits.lgkm),
            .exp = field(immediate >> 4, limits.exp)};
  }
  return {.vm = field(immediate >> 10, limits.vm),
          .lgkm = field(immediate >> 4, limits.lgkm),
          .exp = field(immediate, limits.exp)};
}

}  // namespace wavecc::isa
