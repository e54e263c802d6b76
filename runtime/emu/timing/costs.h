// What single instructions cost, in clocks. docs/emulator.md gives the source of each figure.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "isa/target.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

// The unit's own vector cache, L2, and the cache in front of DRAM that some cards have.
inline constexpr unsigned kCacheLevels = 3;
inline constexpr unsigned kL2 = 1;

struct CacheLevel {
  double bytes = 0;  // a unit's share
  unsigned latency = 0;
};

// A unit is four SIMDs: a GCN compute unit, or an RDNA work-group processor.
struct Machine {
  unsigned issue_clocks = 4;  // between two instructions of one wave
  unsigned scalar_latency = 4;
  unsigned scalar_units = 1;  // per unit, like the next
  unsigned memory_ports = 1;  // each an LDS and a vector cache
  unsigned line_bytes = 64;   // a port handles one cache line in a clock
  unsigned instruction_cache_bytes = 32 << 10;
  std::array<CacheLevel, kCacheLevels> caches = {};
  unsigned dram_latency = 0;
  double dram_bytes_per_clock = 0;  // a unit's share

  static constexpr unsigned kL2BytesPerClock = 32;  // for each unit
  static constexpr unsigned kLdsLatency = 33;
  static constexpr unsigned kScalarLoadLatency = 20;
  static constexpr unsigned kJumpLatency = 32;
  static constexpr unsigned kInstructionLineBytes = 64;

  // Four lines are on their way from L2 at a time.
  unsigned instruction_miss_latency() const { return caches[kL2].latency / 4; }
};

Machine machine_of(const isa::Target& target);

struct ValuCost {
  unsigned busy;              // for how long it holds its pipe
  unsigned latency;           // until its result can be used
  bool has_own_pipe = false;  // RDNA runs transcendental instructions beside the others
};

ValuCost valu_cost(const Step& step, const isa::Target& target);

// The clocks that a port spends on an access, and the fewest that it could with better addresses.
struct PortCost {
  unsigned clocks = 0;
  unsigned ideal = 0;
};

PortCost lds_cost(const MemoryAccess& access);

// The distinct cache lines of an access that is not to the LDS.
class Lines {
 public:
  Lines(const MemoryAccess& access, const Machine& machine, unsigned wave_size);
  std::span<const uint64_t> all() const { return {lines_.data(), count_}; }

 private:
  // In scratch, each dword of a lane lies in another line, and an unaligned access has five.
  std::array<uint64_t, size_t{5} * kMaxLanes> lines_;
  unsigned count_ = 0;
};

PortCost vector_cache_cost(const MemoryAccess& access, const Lines& lines, const Machine& machine);

}  // namespace wavecc::emu
