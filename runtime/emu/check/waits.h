// Finds registers that a wave uses before it has waited for the load that writes them.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/emu/check/findings.h"
#include "runtime/emu/step.h"

namespace wavecc::emu {

// Operations are numbered from 1 on each counter, in the order they are issued.
class WaitCheck {
 public:
  void check(const Wave& wave, const Step& step, Findings& findings);

  uint32_t issued(WaitCounter counter) const { return issued_[counter]; }
  // The wave has proved that every operation up to this one is finished.
  uint32_t finished(WaitCounter counter) const { return finished_[counter]; }

 private:
  struct Load {
    std::array<uint32_t, kWaitCounterCount> numbers = {};  // 0 on a counter that it does not add to
    bool is_unordered = false;
    const Step* step = nullptr;
  };

  void wait(unsigned counter, unsigned count);
  void issue(const Wave& wave, const Step& step, const CounterEffects& effects);
  // `overwriter` is null if the step reads the register.
  void require_arrived(const Wave& wave, const Step& step, const RegisterUse& use, const CounterEffects* overwriter,
                       Findings& findings) const;

  std::array<uint32_t, kWaitCounterCount> issued_ = {};
  std::array<uint32_t, kWaitCounterCount> finished_ = {};
  std::array<uint32_t, kWaitCounterCount> latest_unordered_ = {};
  std::array<Load, kRegisterCount> loads_ = {};
};

}  // namespace wavecc::emu
