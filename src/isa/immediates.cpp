// Where each family keeps the counters in s_waitcnt's immediate.
#include "isa/immediates.h"

#include <algorithm>
#include <iterator>

namespace wavecc::isa {
namespace {

// vmcnt grew after its neighbours were placed, so for a while its two top bits lay apart.
struct WaitFields {
  WaitCounts limits;
  unsigned vm_low;
  unsigned vm_high;
  unsigned lgkm;
  unsigned exp;
};
constexpr unsigned kVmLowBits = 4;
constexpr unsigned kVmLowMask = (1 << kVmLowBits) - 1;

// By Generation. GFX12 has an instruction for each counter, and these are only their limits.
constexpr WaitFields kWaitFields[] = {
    {{15, 15, 7}, 0, 14, 8, 4},  {{63, 15, 7}, 0, 14, 8, 4},  {{63, 63, 7}, 0, 14, 8, 4},
    {{63, 63, 7}, 10, 14, 4, 0}, {{63, 63, 7}, 10, 14, 4, 0},
};
static_assert(std::size(kWaitFields) == kGenerationCount);

const WaitFields& fields_of(const Target& target) {
  return kWaitFields[static_cast<unsigned>(target.family->generation)];
}

}  // namespace

WaitCounts wait_count_limits(const Target& target) { return fields_of(target).limits; }

uint16_t pack_wait_counts(WaitCounts counts, const Target& target) {
  const WaitFields& fields = fields_of(target);
  const unsigned vm = std::min(counts.vm, fields.limits.vm);
  return static_cast<uint16_t>((vm & kVmLowMask) << fields.vm_low | (vm >> kVmLowBits) << fields.vm_high |
                               std::min(counts.lgkm, fields.limits.lgkm) << fields.lgkm |
                               std::min(counts.exp, fields.limits.exp) << fields.exp);
}

WaitCounts unpack_wait_counts(uint16_t immediate, const Target& target) {
  const WaitFields& fields = fields_of(target);
  auto field = [](unsigned bits, uint8_t limit) {
    return (bits & limit) == limit ? WaitCounts::kNoWait : static_cast<uint8_t>(bits & limit);
  };
  const unsigned vm = (immediate >> fields.vm_low & kVmLowMask) | (immediate >> fields.vm_high) << kVmLowBits;
  return {.vm = field(vm, fields.limits.vm),
          .lgkm = field(immediate >> fields.lgkm, fields.limits.lgkm),
          .exp = field(immediate >> fields.exp, fields.limits.exp)};
}

}  // namespace wavecc::isa
