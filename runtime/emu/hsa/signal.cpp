// Signals.
#include "runtime/emu/hsa/signal.h"

#include <algorithm>
#include <thread>

#include "runtime/emu/hsa/system.h"

namespace wavecc::emu {
namespace {

// HSA lets a wait return early, and a client that does not loop should find that out here.
constexpr uint64_t kLongestWaitNanoseconds = 1'000'000'000;

bool holds(hsa_signal_condition_t condition, hsa_signal_value_t value, hsa_signal_value_t operand) {
  switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ:
      return value == operand;
    case HSA_SIGNAL_CONDITION_NE:
      return value != operand;
    case HSA_SIGNAL_CONDITION_LT:
      return value < operand;
    case HSA_SIGNAL_CONDITION_GTE:
      break;
  }
  return value >= operand;
}

// Going to sleep and being woken takes longer than a small kernel does, so a thread first stays awake a moment. On a
// busy machine its yield may give a whole time slice away, and then it does without for ten times as long.
template <typename IsDone>
void linger(std::chrono::nanoseconds timeout, IsDone is_done) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::nanoseconds kMoment = std::chrono::microseconds(50);
  constexpr std::chrono::nanoseconds kTimeSlice = std::chrono::microseconds(500);
  constexpr int kBackOff = 10;
  thread_local Clock::time_point not_before;
  const Clock::time_point start = Clock::now();
  if (start < not_before) return;
  Clock::time_point now = start;
  for (; !is_done() && now - start < std::min(timeout, kMoment); now = Clock::now()) std::this_thread::yield();
  if (now - start > kTimeSlice) not_before = now + kBackOff * (now - start);
}

}  // namespace

hsa_signal_value_t Signal::load() {
  const std::lock_guard lock(mutex_);
  return value_;
}

void Signal::store(hsa_signal_value_t value) {
  const std::lock_guard lock(mutex_);
  value_ = value;
  changed_.notify_all();
}

void Signal::complete(hsa_amd_profiling_dispatch_time_t times) {
  const std::lock_guard lock(mutex_);
  times_ = times;
  value_ = 0;
  changed_.notify_all();
}

hsa_amd_profiling_dispatch_time_t Signal::times() {
  const std::lock_guard lock(mutex_);
  return times_;
}

hsa_signal_value_t Signal::wait(hsa_signal_condition_t condition, hsa_signal_value_t operand,
                                std::chrono::nanoseconds timeout) {
  linger(timeout, [&] { return holds(condition, value_, operand); });
  // The lock is taken even so: the caller may destroy the signal, and whoever changed it must have let go by then.
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [&] { return holds(condition, value_, operand); });
  return value_;
}

bool wait_for_all(std::span<const hsa_signal_t> signals, const std::function<bool()>& gives_up) {
  constexpr std::chrono::milliseconds kPollInterval(5);
  for (const hsa_signal_t signal : signals) {
    while (signal.handle != 0 && object_of<Signal>(signal).wait(HSA_SIGNAL_CONDITION_EQ, 0, kPollInterval) != 0)
      if (gives_up()) return false;
  }
  return !gives_up();
}

void add_signal_functions(hsa::Api& api) {
  api.signal_create = [](hsa_signal_value_t value, uint32_t, const hsa_agent_t*, hsa_signal_t* signal) {
    return answer(signal, handle_of<hsa_signal_t>(new Signal(value)));
  };
  api.signal_destroy = [](hsa_signal_t signal) {
    delete &object_of<Signal>(signal);
    return HSA_STATUS_SUCCESS;
  };
  api.signal_load_scacquire = [](hsa_signal_t signal) { return object_of<Signal>(signal).load(); };
  api.signal_store_screlease = [](hsa_signal_t signal, hsa_signal_value_t value) {
    object_of<Signal>(signal).store(value);
  };
  api.signal_silent_store_relaxed = api.signal_store_screlease;
  api.amd_profiling_get_dispatch_time = [](hsa_agent_t, hsa_signal_t signal, hsa_amd_profiling_dispatch_time_t* times) {
    return answer(times, object_of<Signal>(signal).times());
  };
  api.signal_wait_scacquire = [](hsa_signal_t signal, hsa_signal_condition_t condition, hsa_signal_value_t operand,
                                 uint64_t timeout, hsa_wait_state_t) {
    return object_of<Signal>(signal).wait(condition, operand,
                                          std::chrono::nanoseconds(std::min(timeout, kLongestWaitNanoseconds)));
  };
}

}  // namespace wavecc::emu
