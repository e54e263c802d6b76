// An HSA signal: a number that threads can sleep on.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "runtime/hsa/api.h"

namespace wavecc::emu {

class Signal {
 public:
  explicit Signal(hsa_signal_value_t value) : value_(value) {}

  hsa_signal_value_t load();
  void store(hsa_signal_value_t value);
  void decrement();
  // Returns the value once it meets the condition, or once the time is up.
  hsa_signal_value_t wait(hsa_signal_condition_t condition, hsa_signal_value_t operand,
                          std::chrono::nanoseconds timeout);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  hsa_signal_value_t value_;
};

}  // namespace wavecc::emu
