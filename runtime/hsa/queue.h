// An AQL queue whose packets run one after another.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/hsa/argument_ring.h"
#include "runtime/hsa/launch.h"
#include "runtime/hsa/signal.h"

namespace wavecc::hsa {

// Most launches carry no signal, which would cost an interrupt. Whoever wants to know how far the queue has got adds a
// barrier packet with one. All members may be called from any thread. They block while the queue is full, and add
// nothing to it once the GPU has faulted.
class Queue {
 public:
  explicit Queue(Device& device);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  // The launch must be valid. It starts when `awaited` have ended, as well as the earlier packets.
  void launch(const Launch& launch, std::span<const SignalPointer> awaited);
  // A signal that ends after those and the earlier packets, and knows when.
  SignalPointer mark(std::span<const SignalPointer> awaited);

  // Ends its kernels, for good. Their signals stay as they are.
  void stop();
  bool is_stopped() const { return is_stopped_; }

 private:
  // When its signal has ended, everything up to these positions is free again.
  struct Checkpoint {
    uint64_t packets = 0;
    uint64_t argument_bytes = 0;
    SignalPointer signal = {};
    std::vector<SignalPointer> awaited = {};  // By the packets since the checkpoint before.
  };

  static void on_error(hsa_status_t status, hsa_queue_t* source, void* device);
  bool make_room();
  std::shared_ptr<Signal> signal_if_due();
  void add_barriers(std::span<const SignalPointer> awaited, const SignalPointer& signal);
  template <typename Packet>
  void publish(Packet packet, uint32_t first_word, const SignalPointer& signal);

  Device& device_;
  const Api& api_;
  hsa_queue_t* queue_ = nullptr;
  std::atomic<bool> is_stopped_ = false;

  std::mutex mutex_;
  ArgumentRing arguments_;
  uint64_t packets_ = 0;
  std::vector<SignalPointer> awaited_;  // By the packets since the last checkpoint.
  std::deque<Checkpoint> checkpoints_;
  Checkpoint passed_;  // The latest that is known to have been reached.
};

}  // namespace wavecc::hsa
