// The variables through which the runtime tells a code object about its GPU, when it loads it. Another launcher leaves
// them as they were compiled, which is always safe. Each name ends with the version of the variable's layout.
#pragma once

#include <cstdint>
#include <string_view>

namespace wavecc::elf {

// A stretch of addresses that all lie in the GPU's own memory, where every atomic instruction works.
struct alignas(16) LocalRange {
  uint64_t start = 0;
  uint64_t end = 0;
};

// A table of those is indexed by the bits of an address from this one up, modulo its size. An entry need not hold the
// address that led to it: a kernel takes for local only what lies within the range that it finds.
inline constexpr unsigned kLocalGranuleBits = 21;

// All zeros describe a table whose one entry is `empty`.
struct LocalMemoryWords {
  uint64_t table_distance = 0;  // from `empty`
  uint64_t offset_mask = 0;     // the table's size in bytes, less that of one entry
  LocalRange empty = {};
};
inline constexpr std::string_view kLocalMemorySymbol = "__wavecc_local_memory_1";

// GFX11 has no wide counter of shader clocks, so clock64() scales the real-time counter. The variable is 32 bits wide,
// and holds the clocks in one tick, with this many bits of fraction.
inline constexpr std::string_view kClockRatioSymbol = "__wavecc_clock_ratio_1";
inline constexpr unsigned kClockRatioFractionBits = 4;

constexpr uint32_t clock_ratio(uint32_t clock_mhz) {
  constexpr uint32_t kRealTimeMhz = 100;
  return ((clock_mhz << kClockRatioFractionBits) + kRealTimeMhz / 2) / kRealTimeMhz;
}
// What the variable is compiled with: about the top clock of a Radeon RX 7000.
inline constexpr uint32_t kUsualClockMhz = 2500;

}  // namespace wavecc::elf
