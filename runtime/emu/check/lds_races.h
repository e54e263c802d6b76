// Finds accesses by two waves to the same bytes of LDS that nothing orders.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/emu/check/findings.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

inline constexpr unsigned kMaxWavesPerGroup = 32;

// An access is named by its wave and its number on that wave's lgkm counter. Barriers order the accesses that their
// waves waited for, and atomics order those before them. So does an access to a flag: one that follows an `s_sleep 0`.
class LdsRaceCheck {
 public:
  LdsRaceCheck(const Group& group, Findings& findings);

  void check(const Wave& wave, const Step& step, const MemoryAccess& access, uint32_t number);
  void expect_flag(unsigned wave) { waves_at_flags_ |= 1U << wave; }
  // A flag or a lock in global memory orders the accesses to LDS that had finished, up to `number`.
  void note_global_access(const Wave& wave, const Step& step, const MemoryAccess& access, uint32_t number);
  // A barrier has opened, and this wave's accesses up to `number` had finished.
  void publish(unsigned wave, uint32_t number) { published_[wave] = number; }

  // Whether, since the last call, an atomic or a flag in LDS may have told a wave of another's progress.
  bool take_acquisition() { return std::exchange(has_acquired_, false); }
  // A bit for each wave that has been in a race.
  uint32_t racing_waves() const { return racing_waves_; }

 private:
  // Exchanges and compare-and-swaps build locks, and the loops round them start with a plain read.
  enum class Kind : uint8_t { Plain, Atomic, Exchange, Flag };
  using Clock = std::array<uint32_t, kMaxWavesPerGroup>;

  struct Use {
    const Step* step = nullptr;
    uint32_t number = 0;
    uint8_t wave = 0;
    uint8_t bytes = 0;  // a bit for each of the dword's
    Kind kind = Kind::Plain;
  };

  struct Dword {
    Use write;
    std::array<Use, 2> reads;  // by two different waves
    uint32_t value = kPoison;
  };

  bool races(const Use& earlier, const Use& later) const;
  const Use* note_read(Dword& dword, const Use& use);
  const Use* note_write(Dword& dword, const Use& use, uint32_t value);
  void synchronise(const Use& use);
  void forget_flag(unsigned wave) { waves_at_flags_ &= ~(1U << wave); }
  void report(const Wave& wave, const Step& step, unsigned lane, uint64_t offset, const Use& earlier);

  Findings& findings_;
  std::vector<Dword> dwords_;
  Clock published_ = {};
  Clock released_ = {};
  uint32_t waves_at_flags_ = 0;
  uint32_t racing_waves_ = 0;
  bool has_acquired_ = false;
  std::vector<Clock> acquired_;  // by wave
};

}  // namespace wavecc::emu
