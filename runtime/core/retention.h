// Things that must live until a GPU has done with them, such as memory that was freed in a stream.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/hsa/signal.h"

namespace wavecc::core {

// No thread watches the signals. Whoever has waited for the GPU, or wants memory, calls `release_finished`.
// All members may be called from any thread, but not from the destructor of what is kept.
class Retention {
 public:
  // The signals of one owner must end in the order in which they are given here.
  void keep(const void* owner, hsa::SignalPointer until, std::shared_ptr<const void> thing);
  void release_finished();

 private:
  struct Kept {
    hsa::SignalPointer until;
    std::shared_ptr<const void> thing;
  };

  std::mutex mutex_;
  std::map<const void*, std::deque<Kept>> kept_;
  std::atomic<bool> is_empty_ = true;
};

}  // namespace wavecc::core
