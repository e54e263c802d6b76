// When a running wave gives way to the next.
//
// With turns of one length, a wave that keeps taking and releasing a lock could be stopped at the same point of its loop
// every time, with the lock held, and starve the wave that it is waiting for. So a wave that may hold a lock has turns
// of varying length, and gives way again once it has gone round the loop in which it was stopped.
#pragma once

#include <cstdint>

#include "runtime/emu/step.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

class Turn {
 public:
  explicit Turn(Wave& wave)
      : wave_(wave), stopped_at_(wave.may_hold_lock ? wave.step->address : 0), changes_before_(wave.memory_changes) {}

  bool ends_at_jump() {
    if (wave_.jump_address < stopped_at_ && has_changed_memory()) {
      wave_.may_hold_lock = false;
      return true;
    }
    if (++jumps_ < kJumps && wave_.polls < kPollsPerTurn) return false;
    // A wave that only waits keeps its rhythm, by which StallWatch knows it.
    return !wave_.may_hold_lock || !has_changed_memory() || wins_one_in_four();
  }

 private:
  // Code without jumps is finite, so only jumps are counted.
  static constexpr unsigned kJumps = 256;

  bool has_changed_memory() const { return wave_.memory_changes != changes_before_; }

  // The generator is from Numerical Recipes. Its high bits are the good ones.
  bool wins_one_in_four() {
    wave_.dice = wave_.dice * 1664525U + 1013904223U;
    return wave_.dice >> 30 == 0;
  }

  Wave& wave_;
  const uint64_t stopped_at_;
  const uint64_t changes_before_;
  unsigned jumps_ = 0;
};

}  // namespace wavecc::emu
