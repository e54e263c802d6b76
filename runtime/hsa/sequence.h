// Operations that one GPU performs in order, with no help from the host. Kernels and fills go into a queue, copies
// into a DMA engine, and signals join the two.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "runtime/hsa/box.h"
#include "runtime/hsa/queue_set.h"

namespace wavecc::hsa {

// For one thread at a time. Only `wait` and the destructor wait for the GPU, unless it has a great deal to do already.
class Sequence {
 public:
  Sequence(Device& device, QueueUse use);
  ~Sequence();
  Sequence(const Sequence&) = delete;
  Sequence& operator=(const Sequence&) = delete;

  // The launch must be valid.
  void launch(const Launch& launch);
  // The GPU must be able to reach the places of these two. A copy is refused if it would hold up other sequences'
  // copies while it waits for its turn here. It must then be offered again once `end` has ended.
  void fill(const BoxFill& fill);
  [[nodiscard]] bool try_copy(const BoxCopy& copy);
  // Moves pages of Platform::allocate_managed to a GPU, or with null to the host.
  void prefetch(std::span<const std::byte> memory, const Device* destination);
  // The signal may be any GPU's, or null.
  void wait_for(SignalPointer signal);

  // A signal that ends after everything so far; null if all that is known to be over.
  SignalPointer end();
  // The same, but never null, and its times say when the sequence got there.
  SignalPointer mark();
  void wait();

 private:
  // What ROCr has been given, and may still look at.
  struct Handover {
    SignalPointer dependency;
    SignalPointer completion;
  };

  Queue& queue();
  void forget_what_has_ended();
  bool prefers_kernel(const BoxCopy& copy) const;
  void continue_after(Handover handover);

  Device& device_;
  const QueueUse use_;
  const uint64_t id_;
  std::shared_ptr<Queue> queue_;
  bool has_unmarked_packets_ = false;
  SignalPointer last_mark_;
  std::vector<SignalPointer> awaited_;  // What the next operation must wait for besides the queue.
  std::deque<Handover> handovers_;
};

}  // namespace wavecc::hsa
