// An AQL queue whose kernels run one after another.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>

#include "runtime/hsa/device.h"
#include "runtime/hsa/launch.h"

namespace wavecc::hsa {

// Launches are numbered from 1, and each counts one signal down as it ends. So a launch costs no signal of its own,
// and its ticket says when its arguments may be overwritten. All members may be called from any thread.
class Queue {
 public:
  using Ticket = uint64_t;

  explicit Queue(Device& device);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  // The launch must be valid. Blocks while the queue is full, and does nothing once the GPU has faulted.
  Ticket submit(const Launch& launch);

  // After a fault everything counts as done.
  bool is_done(Ticket ticket) const;
  void wait(Ticket ticket) const;

 private:
  static void on_error(hsa_status_t status, hsa_queue_t* source, void* device);
  std::span<std::byte> reserve_arguments(size_t size);
  void publish(const Launch& launch, const Dispatch& dispatch, void* arguments);
  void time_last_launch(const Launch& launch) const;

  Device& device_;
  const Api& api_;
  Buffer arguments_;
  hsa_signal_t countdown_ = {};
  hsa_queue_t* queue_ = nullptr;
  uint64_t wait_timeout_ = 0;

  std::mutex mutex_;
  Ticket last_ticket_ = 0;
  // The argument ring, in bytes that only grow: its end, and where the latest launches' arguments start.
  uint64_t arguments_end_ = 0;
  std::deque<uint64_t> argument_starts_;
};

}  // namespace wavecc::hsa
