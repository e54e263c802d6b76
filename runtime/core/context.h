// The runtime's state for one GPU: what CUDA calls its primary context.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda_runtime_api.h"
#include "runtime/core/gpu.h"
#include "runtime/core/stream.h"

namespace wavecc::core {

// All members may be called from any thread, but nothing else may use the context during a reset.
class Context {
 public:
  static constexpr size_t kDefaultStackLimit = 1024;

  explicit Context(Gpu& gpu);

  Gpu& gpu() const { return gpu_; }
  hsa::Device& device() const { return gpu_.device(); }
  int ordinal() const { return gpu_.ordinal(); }
  Pool& pool() const { return gpu_.pool(); }

  // Throws the sticky error, if a kernel has failed.
  void require_healthy() const;
  // After the program has waited for the GPU: prints what its kernels printed, and reports their failure.
  void finish_waiting() const;

  std::shared_ptr<Stream> legacy_stream();
  bool is_legacy(const Stream& stream) const { return stream.id() == kLegacyStreamId; }
  std::shared_ptr<Stream> create_stream(unsigned flags, int priority);
  // Drops the streams that nobody else holds and that have no work left.
  void collect_streams();
  // Those that `stream` must wait for under the rules of the legacy default stream.
  std::vector<std::shared_ptr<Stream>> implicit_predecessors(const Stream& stream);
  void wait_until_idle();

  // The streams' handles and the modules must be gone.
  void reset();
  // Counts the resets, after which what a thread has cached is stale.
  unsigned generation() const { return generation_; }

  std::atomic<unsigned> flags = 0;
  std::atomic<size_t> stack_limit = kDefaultStackLimit;
  std::atomic<cudaFuncCache> cache_preference = cudaFuncCachePreferNone;

 private:
  static constexpr uint64_t kLegacyStreamId = 1;

  Gpu& gpu_;
  std::atomic<unsigned> generation_ = 0;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Stream>> streams_;  // The legacy stream is the first.
};

}  // namespace wavecc::core
