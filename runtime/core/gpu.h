// What all the contexts on one GPU share: its queues, its memory pool and its peers.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/core/pool.h"
#include "runtime/hsa/queue.h"

namespace wavecc::core {

// All members may be called from any thread, but nothing else may use the GPU during a reset.
class Gpu {
 public:
  Gpu(hsa::Device& device, int ordinal);

  hsa::Device& device() const { return device_; }
  int ordinal() const { return ordinal_; }
  Pool& pool() { return pool_; }
  std::mutex& cooperative_mutex() { return cooperative_mutex_; }

  std::shared_ptr<hsa::Queue> acquire_queue();

  // Lets kernels on `peer` reach this GPU's memory, or stops them. False if that was already so.
  bool set_shared_with(const Gpu& peer, bool is_shared);

  // Its streams and modules must be gone.
  void reset();

 private:
  hsa::Device& device_;
  const int ordinal_;
  Pool pool_;
  std::mutex cooperative_mutex_;

  std::mutex queues_mutex_;
  std::vector<std::shared_ptr<hsa::Queue>> queues_;

  std::mutex peers_mutex_;
  std::vector<const hsa::Device*> peers_;
};

}  // namespace wavecc::core
