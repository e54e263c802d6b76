// What single instructions cost, in clocks. docs/emulator.md gives the source of each figure.
#pragma once

#include <cstdint>

#include "isa/target.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

// A unit is four SIMDs: a GFX9 compute unit, or a GFX11 work-group processor.
struct Machine {
  unsigned issue_clocks;  // between two instructions of one wave
  unsigned scalar_latency;
  unsigned scalar_units;  // per unit, like the next
  unsigned memory_ports;  // each an LDS and a vector cache
  unsigned line_bytes;    // a port handles one cache line in a clock
  unsigned instruction_cache_bytes;
  double dram_bytes_per_clock;  // a unit's share

  static constexpr unsigned kLdsLatency = 20;
  static constexpr unsigned kScalarLoadLatency = 20;
  static constexpr unsigned kVectorMemoryLatency = 320;
  static constexpr unsigned kJumpLatency = 32;
  static constexpr unsigned kInstructionLineBytes = 64;
  // Four lines are on their way at a time.
  static constexpr unsigned kInstructionMissLatency = kVectorMemoryLatency / 4;
};

Machine machine_of(const isa::Target& target);

struct ValuCost {
  unsigned busy;              // for how long it holds its pipe
  unsigned latency;           // until its result can be used
  bool has_own_pipe = false;  // GFX11 runs transcendental instructions beside the others
};

ValuCost valu_cost(const Step& step, const isa::Target& target);

// The clocks that a port spends on an access, and the fewest that it could with better addresses.
struct PortCost {
  unsigned clocks = 0;
  unsigned ideal = 0;
};

PortCost lds_cost(const MemoryAccess& access);
PortCost vector_cache_cost(const MemoryAccess& access, const Machine& machine, unsigned wave_size);

}  // namespace wavecc::emu
