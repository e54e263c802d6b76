#include "runtime/emu/timing/operand_banks.h"

#include <algorithm>

namespace wavecc::emu {

unsigned OperandBanks::read(const Step& step, uint64_t now) {
  // The three sources are read on successive clocks, so an instruction by itself never waits.
  constexpr uint64_t kClocksToGather = kPositions;
  uint64_t gathered = 0;
  for (const RegisterUse& use : step.reads) {
    if (!use.is_vector()) continue;
    // An addend that is also the result is implicit.
    const unsigned position = std::min<unsigned>(use.slot, kPositions - 1);
    for (unsigned number = use.first; number < use.end(); ++number) {
      const unsigned bank = number % kBanks;
      if (std::ranges::find(cached_[bank], number) != cached_[bank].end()) continue;
      cached_[bank][position] = static_cast<uint16_t>(number);
      free_at_[bank] = std::max(free_at_[bank], now) + 1;
      gathered = std::max(gathered, free_at_[bank]);
    }
  }
  return static_cast<unsigned>(gathered - std::min(gathered, now + kClocksToGather));
}

}  // namespace wavecc::emu
