// One of a GPU's two DMA engines: that which copies into its memory, or that which copies out.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>

#include "runtime/hsa/box.h"
#include "runtime/hsa/signal.h"

namespace wavecc::hsa {

// An engine takes copies strictly in turn, and stands still while the first waits for its dependency. That may be a
// kernel that itself waits for another stream's copy. So only one client at a time may make the engine wait, and the
// others are turned away until it can go on. All members may be called from any thread.
class CopyEngine {
 public:
  enum class Answer : uint8_t {
    Accepted,
    Unsuitable,  // Use a kernel.
    NotYet,      // Ask again when the dependency has ended.
  };

  struct Request {
    uint64_t client = 0;
    const BoxCopy& copy;
    SignalPointer dependency = {};  // May be null.
    SignalPointer completion = {};
  };

  explicit CopyEngine(Device& device) : device_(device) {}

  Answer submit(const Request& request);

 private:
  bool start(const Request& request) const;

  Device& device_;
  std::mutex mutex_;
  uint64_t holder_ = 0;
  SignalPointer held_for_;            // What the holder last made the engine wait for.
  std::set<uint64_t> turned_away_;    // While any have yet to come back, nobody may become the holder.
  std::weak_ptr<const Signal> last_;  // The completion of the latest copy.
};

}  // namespace wavecc::hsa
