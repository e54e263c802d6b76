// GFX11's VGPRs lie in four banks, by their number modulo four, and a bank is read once a clock. In front of each is a
// cache that remembers the last register for each source position (RDNA3 ISA guide, "Dual Issue VALU").
#pragma once

#include <array>
#include <cstdint>

#include "runtime/emu/step.h"

namespace wavecc::emu {

class OperandBanks {
 public:
  // The clocks for which an instruction that would issue at `now` must wait for its operands.
  unsigned read(const Step& step, uint64_t now);

 private:
  static constexpr unsigned kBanks = 4;
  static constexpr unsigned kPositions = 3;

  std::array<std::array<uint16_t, kPositions>, kBanks> cached_ = {};
  std::array<uint64_t, kBanks> free_at_ = {};
};

}  // namespace wavecc::emu
