// Which of a wave's counters a memory instruction adds to, and which counts a wait instruction asks for.
#pragma once

#include <array>
#include <cstdint>

#include "isa/instruction.h"

namespace wavecc::emu {

enum WaitCounter : uint8_t { kVm, kLgkm, kVs };
inline constexpr unsigned kWaitCounterCount = 3;
inline constexpr uint8_t kNoWait = 0xff;

struct CounterEffects {
  uint8_t incremented = 0;    // a bit per WaitCounter
  bool is_unordered = false;  // it may finish before earlier operations on its counters
  std::array<uint8_t, kWaitCounterCount> waits_until = {kNoWait, kNoWait, kNoWait};

  bool increments(unsigned counter) const { return (incremented >> counter & 1) != 0; }
};

CounterEffects counter_effects(const isa::Instruction& instruction, const isa::Target& target);

}  // namespace wavecc::emu
