// What all the contexts on one GPU share: its memory pools and its peers.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/core/pool.h"
#include "runtime/core/retention.h"
#include "runtime/hsa/device.h"

namespace wavecc::core {

// All members may be called from any thread, but nothing else may use the GPU during a reset.
class Gpu {
 public:
  Gpu(hsa::Device& device, int ordinal);

  hsa::Device& device() const { return device_; }
  int ordinal() const { return ordinal_; }
  Pool& pool() { return pool_; }
  std::mutex& cooperative_mutex() { return cooperative_mutex_; }
  // For launches from kernels, which take turns under the same mutex.
  struct LaunchQueueMemory {
    hsa::Buffer head;
    hsa::Buffer records;
    hsa::Buffer errors;
    size_t capacity = 0;
  };
  LaunchQueueMemory& launch_queue() { return launch_queue_; }
  // Pinned memory, for small copies from and to pageable memory.
  Pool& staging_pool() { return staging_pool_; }
  Retention& retention() { return retention_; }
  // Lets go of what streams have kept for work that is now over.
  void release_finished();
  // What cudaMalloc could still have.
  size_t available_bytes();

  // Lets kernels on `peer` reach this GPU's memory, or stops them. False if that was already so.
  bool set_shared_with(const Gpu& peer, bool is_shared);
  // Whether `peer` reaches this byte of this GPU's memory.
  bool shares_with(const Gpu& peer, const std::byte* address);

  // Its streams and modules must be gone.
  void reset();

 private:
  hsa::Device& device_;
  const int ordinal_;
  Pool pool_;
  Pool staging_pool_;
  Retention retention_;
  std::mutex cooperative_mutex_;
  LaunchQueueMemory launch_queue_;

  std::mutex peers_mutex_;
  std::vector<const hsa::Device*> peers_;
};

}  // namespace wavecc::core
