// Hands signals out, waits for them and reads their times.
#include "runtime/hsa/signal.h"

namespace wavecc::hsa {
namespace {

using std::chrono::microseconds;

constexpr hsa_signal_value_t kPending = 1;
constexpr hsa_signal_value_t kEnded = 0;

// A wait starts afresh this often, so that a lost interrupt costs no more.
constexpr microseconds kLongestSleep = std::chrono::milliseconds(100);

// A card has taken a packet when its kernel starts, so that one may still run for long. The emulator takes it when the
// kernel has ended, but may have to wait for a core.
constexpr microseconds kMomentOfACard(50);
constexpr microseconds kMomentOfTheEmulator = std::chrono::seconds(1);

}  // namespace

Signal::Signal(SignalPool& pool, Signaller signaller) : pool_(pool), handle_(pool.take(signaller)) {}

Signal::~Signal() { pool_.give_back(handle_); }

bool Signal::has_ended() const { return pool_.platform_.api().signal_load_scacquire(handle_) < kPending; }

void Signal::wait() const {
  while (!pool_.wait_for(handle_, kLongestSleep)) {
  }
}

bool Signal::poll() const {
  if (!is_expected_soon_.exchange(false)) return has_ended();
  return pool_.wait_for(handle_, pool_.platform_.is_emulated() ? kMomentOfTheEmulator : kMomentOfACard);
}

Signal::Times Signal::times() const {
  const Session& session = pool_.platform_.session();
  hsa_amd_profiling_dispatch_time_t ticks = {};
  session.check(session.api().amd_profiling_get_dispatch_time(pool_.agent_, handle_, &ticks), "read the GPU's clock");
  const auto time_of = [rate = pool_.ticks_per_second_](uint64_t count) {
    return std::chrono::seconds(count / rate) + std::chrono::nanoseconds(count % rate * std::nano::den / rate);
  };
  return {time_of(ticks.start), time_of(ticks.end)};
}

SignalPool::SignalPool(const Platform& platform, hsa_agent_t agent) : platform_(platform), agent_(agent) {
  platform.session().check(platform.api().system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &ticks_per_second_),
                           "read the clock rate");
}

SignalPool::~SignalPool() {
  for (const hsa_signal_t handle : spare_) platform_.api().signal_destroy(handle);
}

void SignalPool::abandon(Signaller signaller) {
  const std::lock_guard lock(mutex_);
  is_abandoned_[static_cast<size_t>(signaller)] = true;
  for (const auto& [handle, owner] : in_use_)
    if (owner == signaller) platform_.api().signal_store_screlease({handle}, kEnded);
}

void SignalPool::resume(Signaller signaller) {
  const std::lock_guard lock(mutex_);
  is_abandoned_[static_cast<size_t>(signaller)] = false;
}

hsa_signal_t SignalPool::take(Signaller signaller) {
  const std::lock_guard lock(mutex_);
  const hsa_signal_value_t value = is_abandoned_[static_cast<size_t>(signaller)] ? kEnded : kPending;
  hsa_signal_t handle = {};
  if (spare_.empty()) {
    platform_.session().check(platform_.api().signal_create(value, 0, nullptr, &handle), "create a signal");
  } else {
    handle = spare_.back();
    spare_.pop_back();
    // An ordinary store would make a system call to wake waiters, of which there are none.
    platform_.api().signal_silent_store_relaxed(handle, value);
  }
  in_use_.emplace(handle.handle, signaller);
  return handle;
}

void SignalPool::give_back(hsa_signal_t handle) {
  const std::lock_guard lock(mutex_);
  in_use_.erase(handle.handle);
  spare_.push_back(handle);
}

bool SignalPool::wait_for(hsa_signal_t handle, microseconds limit) const {
  const uint64_t ticks = ticks_per_second_ * limit.count() / std::micro::den;
  return platform_.api().signal_wait_scacquire(handle, HSA_SIGNAL_CONDITION_LT, kPending, ticks,
                                               HSA_WAIT_STATE_BLOCKED) < kPending;
}

}  // namespace wavecc::hsa
