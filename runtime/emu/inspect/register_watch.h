// Finds which of a wave's registers an instruction has changed.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/emu/launch.h"

namespace wavecc::emu {

class RegisterWatch {
 public:
  // Before the instruction.
  void remember(const Wave& wave) {
    sgprs_ = wave.sgpr;
    scc_ = wave.scc;
    rows_ = wave.register_storage;
  }

  bool has_new_sgpr(const Wave& wave, unsigned number) const { return wave.sgpr[number] != sgprs_[number]; }
  bool has_new_scc(const Wave& wave) const { return wave.scc != scc_; }
  uint64_t changed_lanes(const Wave& wave, unsigned row) const {
    uint64_t changed = 0;
    for (unsigned lane = 0; lane < wave.lane_count(); ++lane) {
      const Row& old = rows_[lane / kRowLanes * wave.launch->kernel->row_count() + row];
      if (wave.lane(row, lane) != old.lane[lane % kRowLanes]) changed |= uint64_t{1} << lane;
    }
    return changed;
  }

 private:
  std::array<uint32_t, 256> sgprs_ = {};
  bool scc_ = false;
  std::vector<Row> rows_;
};

// As register_name counts.
inline unsigned number_of_row(const Kernel& kernel, unsigned row) {
  return row < kernel.vgpr_count() ? kFirstVgpr + row : kFirstAgpr + row - kernel.vgpr_count();
}

}  // namespace wavecc::emu
