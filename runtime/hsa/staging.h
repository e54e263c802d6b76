// Copies that go through pinned memory of the runtime's own, while the caller waits.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/hsa/box.h"
#include "runtime/hsa/platform.h"

namespace wavecc::hsa {

// The program's pageable memory is never pinned for a copy. That is slow, and fails for read-only pages unless the
// kernel has shared virtual memory (libhsakmt, fmm_register_user_memory). All members may be called from any thread.
class Staging {
 public:
  explicit Staging(const Platform& platform) : platform_(platform) {}

  // Takes any two places, and is ordered with nothing. After a fault the destination may be left as it was.
  void copy(const BoxCopy& copy);

 private:
  // A buffer that comes back to `spare_`. Each copy that is under way has one.
  std::shared_ptr<std::byte> borrow();

  const Platform& platform_;
  std::mutex mutex_;
  std::vector<Buffer> spare_;
};

}  // namespace wavecc::hsa
