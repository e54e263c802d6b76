// Tells a work-group that goes round in a circle from one that is merely slow.
#pragma once

#include <cstdint>

namespace wavecc::emu {

struct Group;

enum class Stall : uint8_t {
  None,
  OnGlobalMemory,  // Only a write by another group, or by the host, can free it.
  ForGood,
};

// A group whose waves come back to an earlier state, having changed no memory, will do so for ever.
class StallWatch {
 public:
  // Call after each round in which every running wave had a turn.
  Stall look_at(const Group& group);

 private:
  uint64_t memory_changes_ = 0;
  uint64_t rounds_ = 0;  // since memory last changed
  uint64_t saved_state_ = 0;
  uint64_t saved_reads_ = 0;
  uint64_t saved_round_ = 0;
  uint64_t period_ = 0;  // 0 until the state has recurred
};

}  // namespace wavecc::emu
