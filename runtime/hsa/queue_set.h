// A GPU's queues.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/hsa/queue.h"

namespace wavecc::hsa {

enum class QueueUse : uint8_t {
  Stream,
  // For copies and fills that wait for nothing. They have a queue to themselves, so no kernel can be ahead of them.
  Chore,
};

// All members may be called from any thread.
class QueueSet {
 public:
  explicit QueueSet(Device& device) : device_(device) {}

  std::shared_ptr<Queue> acquire(QueueUse use);
  void stop_all();
  // Lets go of those that are stopped, or that nobody uses.
  void trim();

 private:
  Device& device_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Queue>> for_streams_;
  std::vector<std::shared_ptr<Queue>> for_chores_;
};

}  // namespace wavecc::hsa
