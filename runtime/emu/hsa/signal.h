// An HSA signal: a number that threads can sleep on.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>

#include "runtime/hsa/api.h"

namespace wavecc::emu {

class Signal {
 public:
  explicit Signal(hsa_signal_value_t value) : value_(value) {}

  hsa_signal_value_t load();
  void store(hsa_signal_value_t value);
  // A GPU without PCIe atomics cannot be trusted to count a signal down from anything but 1.
  bool is_fit_to_complete() { return load() == 1; }
  // What a packet processor or an engine does at the end of its work.
  void complete(hsa_amd_profiling_dispatch_time_t times);
  hsa_amd_profiling_dispatch_time_t times();
  // Returns the value once it meets the condition, or once the time is up.
  hsa_signal_value_t wait(hsa_signal_condition_t condition, hsa_signal_value_t operand,
                          std::chrono::nanoseconds timeout);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<hsa_signal_value_t> value_;
  hsa_amd_profiling_dispatch_time_t times_ = {};
};

// Until each signal that is not null is 0. False if `gives_up` has said so before that.
bool wait_for_all(std::span<const hsa_signal_t> signals, const std::function<bool()>& gives_up);

}  // namespace wavecc::emu
