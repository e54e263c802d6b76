#include "runtime/emu/alu/lane_routing.h"

#include <memory>

namespace wavecc::emu {
namespace {

constexpr unsigned kNoLane = LaneRouting::kNoLane;
constexpr unsigned kMeaningless = ~0U;

unsigned wave_dpp_source(unsigned control, unsigned lane) {
  switch (control) {
    case isa::kDppWaveShl1:
      return lane == 63 ? kNoLane : lane + 1;
    case isa::kDppWaveRol1:
      return (lane + 1) % 64;
    case isa::kDppWaveShr1:
      return lane == 0 ? kNoLane : lane - 1;
    case isa::kDppWaveRor1:
      return (lane + 63) % 64;
    case isa::kDppRowMirror:
      return lane ^ 15;
    case isa::kDppRowHalfMirror:
      return lane ^ 7;
    case isa::kDppRowBcast15:
      return lane < 16 ? kNoLane : (lane & ~15U) - 1;
    case isa::kDppRowBcast31:
      return lane < 32 ? kNoLane : 31;
    default:
      return kMeaningless;
  }
}

unsigned dpp_source(unsigned control, unsigned lane) {
  if (control < isa::kDppRowShl) return (lane & ~3U) | (control >> lane % 4 * 2 & 3);
  const unsigned amount = control & 15;
  const unsigned row = lane & ~15U;
  switch (control - amount) {
    case isa::kDppRowShl:
      return lane % 16 + amount < 16 ? lane + amount : kNoLane;
    case isa::kDppRowShr:
      return lane % 16 >= amount ? lane - amount : kNoLane;
    case isa::kDppRowRor:
      return row | (lane - amount) % 16;
    case isa::kDppRowShare:
      return row | amount;
    case isa::kDppRowXmask:
      return lane ^ amount;
    default:
      return wave_dpp_source(control, lane);
  }
}

unsigned swizzle_source(unsigned pattern, unsigned lane) {
  if (pattern >= 0xe000) return kMeaningless;  // the order of an FFT
  if (pattern >= 0xc000) {
    const unsigned fixed = pattern & 31;
    const unsigned amount = pattern >> 5 & 31;
    const unsigned rotated = (pattern & 0x400) != 0 ? lane - amount : lane + amount;
    return (lane & (fixed | 32)) | (rotated & ~fixed & 31);
  }
  if (pattern >= 0x8000) return dpp_source(pattern & 0xff, lane);
  return (lane & 32) | (((lane & pattern & 31) | (pattern >> 5 & 31)) ^ (pattern >> 10 & 31));
}

template <typename SourceOf>
bool route(Step& step, const isa::Target& target, SourceOf source_of) {
  if (source_of(0) == kMeaningless) return false;
  step.routing = std::make_unique<LaneRouting>();
  for (unsigned lane = 0; lane < target.wave_size; ++lane) {
    const bool has_source = source_of(lane) < target.wave_size;
    step.routing->sources[lane / kRowLanes].lane[lane % kRowLanes] = has_source ? source_of(lane) : kNoLane;
    step.routing->with_source |= uint64_t{has_source} << lane;
  }
  return true;
}

}  // namespace

uint64_t lanes_that_read(const Wave& wave, const LaneRouting& routing, uint64_t readable) {
  if (wave.are_all(readable)) return routing.with_source;
  uint64_t lanes = 0;
  for_each_lane(routing.with_source, [&](unsigned lane) {
    lanes |= (readable >> routing.sources[lane / kRowLanes].lane[lane % kRowLanes] & 1) << lane;
  });
  return lanes;
}

bool route_dpp(Step& step, const isa::Target& target) {
  const isa::Dpp& dpp = step.instruction.dpp;
  if (step.instruction.extension == isa::Extension::Dpp8)
    return route(step, target, [&](unsigned lane) { return (lane & ~7U) | (dpp.control >> lane % 8 * 3 & 7); });
  if (!route(step, target, [&](unsigned lane) { return dpp_source(dpp.control, lane); })) return false;
  for (unsigned lane = 0; lane < target.wave_size; ++lane)
    step.routing->enabled |= uint64_t{dpp.row_mask >> lane / 16 & dpp.bank_mask >> lane / 4 % 4 & 1U} << lane;
  return true;
}

bool route_swizzle(Step& step, const isa::Target& target) {
  const auto pattern = static_cast<unsigned>(step.instruction.offset);
  return route(step, target, [&](unsigned lane) { return swizzle_source(pattern, lane); });
}

}  // namespace wavecc::emu
