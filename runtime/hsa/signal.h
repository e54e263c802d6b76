// The ends of operations on a GPU. Each signal goes from 1 to 0 once, as HIP's do. No other use is safe: an engine on a
// bus without atomics stores a value that was worked out when the work was submitted (ROCr, BlitSdma::SubmitCommand).
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/hsa/platform.h"

namespace wavecc::hsa {

class SignalPool;

// What ends a signal: a packet in one of our queues, or work that ROCr was given.
enum class Signaller : uint8_t { Queue, Rocr };

// Once it has ended, its operation touches no memory, whether it was completed or abandoned after a fault. It must be
// kept until then, and until every operation that waits for it has ended. All members may be called from any thread.
class Signal {
 public:
  struct Times {
    std::chrono::nanoseconds start;
    std::chrono::nanoseconds end;
  };

  Signal(SignalPool& pool, Signaller signaller);
  ~Signal();
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;

  hsa_signal_t handle() const { return handle_; }
  bool has_ended() const;
  void wait() const;

  // Says that nothing seems to be left before its packet. The first `poll` then gives the GPU a moment to get there,
  // so that a program which asks about work that is long over is not told to ask again.
  void expect_soon() { is_expected_soon_ = true; }
  bool poll() const;

  // Of a packet that has ended, by the GPU's clock, on a scale that all GPUs share.
  Times times() const;

 private:
  SignalPool& pool_;
  const hsa_signal_t handle_;
  mutable std::atomic<bool> is_expected_soon_ = false;
};

using SignalPointer = std::shared_ptr<const Signal>;

// One GPU's signals, which are reused because each takes an event from the kernel driver. It must outlive them.
class SignalPool {
 public:
  SignalPool(const Platform& platform, hsa_agent_t agent);
  ~SignalPool();

  // Ends the signals of a signaller that has been stopped. New ones are made ended, until `resume`.
  void abandon(Signaller signaller);
  void resume(Signaller signaller);

 private:
  friend class Signal;

  hsa_signal_t take(Signaller signaller);
  void give_back(hsa_signal_t handle);
  bool wait_for(hsa_signal_t handle, std::chrono::microseconds limit) const;

  const Platform& platform_;
  const hsa_agent_t agent_;
  uint64_t ticks_per_second_ = 0;

  std::mutex mutex_;
  std::vector<hsa_signal_t> spare_;
  std::unordered_map<uint64_t, Signaller> in_use_;  // By handle.
  std::array<bool, 2> is_abandoned_ = {};           // By signaller.
};

}  // namespace wavecc::hsa
