// Which of a wave's counters a memory instruction adds to, and which counts a wait instruction asks for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "isa/instruction.h"

namespace wavecc::emu {

// GFX12 calls the first three loadcnt, dscnt and storecnt, and counts scalar accesses apart, in the fourth.
enum WaitCounter : uint8_t { kVm, kLgkm, kVs, kKm };
inline constexpr unsigned kWaitCounterCount = 4;
inline constexpr uint8_t kNoWait = 0xff;
using WaitCounts = std::array<uint8_t, kWaitCounterCount>;

// These are written apart from the compiler's, so that each can catch the other's mistakes.
struct CounterRules {
  std::array<std::string_view, kWaitCounterCount> names;
  WaitCounts limits;  // a full counter stalls the wave
  WaitCounter of_stores;
  WaitCounter of_scalar_loads;
  bool flat_is_unordered;
  bool loads_write_in_order;
};
const CounterRules& counter_rules(const isa::Target& target);

struct CounterEffects {
  uint8_t incremented = 0;    // a bit per WaitCounter
  bool is_unordered = false;  // it may finish before earlier operations on its counters
  WaitCounts waits_until = {kNoWait, kNoWait, kNoWait, kNoWait};

  bool increments(unsigned counter) const { return (incremented >> counter & 1) != 0; }
};

CounterEffects counter_effects(const isa::Instruction& instruction, const isa::Target& target);

}  // namespace wavecc::emu
