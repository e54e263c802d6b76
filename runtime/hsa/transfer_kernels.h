// The kernels with which a queue fills memory, and makes the copies that no DMA engine should.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/hsa/box.h"
#include "runtime/hsa/launch.h"

namespace wavecc::hsa {

// All members may be called from any thread.
class TransferKernels {
 public:
  explicit TransferKernels(Device& device) : device_(device) {}

  // Loads them, the first time.
  const Module& module();

  // One launch, unless a row is longer than a gibibyte. Any address and pitch will do.
  std::vector<Launch> launches_for(const BoxCopy& copy);
  std::vector<Launch> launches_for(const BoxFill& fill);

 private:
  Device& device_;
  std::mutex mutex_;
  std::unique_ptr<Module> module_;
};

}  // namespace wavecc::hsa
