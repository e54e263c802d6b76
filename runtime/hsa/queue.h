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
  // Counts the packets up to and including one.
  using Position = uint64_t;

  explicit Queue(Device& device);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  // The launch must be valid. It starts when `awaited` have ended, as well as the earlier packets. Nobody who
  // waits for one client's launches has to wait for another's later ones.
  Position launch(uint64_t client, const Launch& launch, std::span<const SignalPointer> awaited);
  // A signal that ends after the launch there; null if that is known to be over.
  SignalPointer signal_after(Position position);
  // A signal that ends after those and the earlier packets, and knows when.
  SignalPointer mark(uint64_t client, std::span<const SignalPointer> awaited);

  // Ends its kernels, for good. Their signals stay as they are.
  void stop();
  bool is_stopped() const { return is_stopped_; }

 private:
  // When its signal has ended, everything up to these positions is free again.
  struct Checkpoint {
    Position packets = 0;
    uint64_t argument_bytes = 0;
    SignalPointer signal = {};
    std::vector<SignalPointer> awaited = {};  // By the packets since the checkpoint before.
  };

  static void on_error(hsa_status_t status, hsa_queue_t* source, void* device);
  uint64_t block_counter();
  void pass_to(uint64_t client);
  SignalPointer add_mark(std::span<const SignalPointer> awaited);
  const Checkpoint& last_checkpoint() const { return checkpoints_.empty() ? passed_ : checkpoints_.back(); }
  bool make_room();
  std::shared_ptr<Signal> signal_if_due();
  void add_barriers(std::span<const SignalPointer> awaited, const SignalPointer& signal);
  template <typename Packet>
  void publish(Packet packet, uint32_t first_word, const SignalPointer& signal);

  Device& device_;
  const Api& api_;
  hsa_queue_t* queue_ = nullptr;
  std::atomic<bool> is_stopped_ = false;
  std::once_flag has_block_counter_;
  Buffer block_counter_;

  std::mutex mutex_;
  ArgumentRing arguments_;
  Position packets_ = 0;
  uint64_t last_client_ = 0;
  std::vector<SignalPointer> awaited_;  // By the packets since the last checkpoint.
  std::deque<Checkpoint> checkpoints_;
  Checkpoint passed_;  // The latest that is known to have been reached.
};

}  // namespace wavecc::hsa
