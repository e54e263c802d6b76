// The runtime's state for one GPU: what CUDA calls its primary context.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda_runtime_api.h"
#include "runtime/cuda/pool.h"
#include "runtime/cuda/stream.h"

namespace wavecc::cuda {

// All members may be called from any thread, but nothing else may use the context during a reset.
class Context {
 public:
  static constexpr size_t kDefaultStackLimit = 1024;

  Context(hsa::Device& device, int ordinal);

  hsa::Device& device() const { return device_; }
  int ordinal() const { return ordinal_; }
  Pool& pool() { return pool_; }
  std::mutex& cooperative_mutex() { return cooperative_mutex_; }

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
  std::shared_ptr<hsa::Queue> acquire_queue();
  void wait_until_idle();

  // Lets kernels on `peer` reach this GPU's memory, or stops them. False if that was already so.
  bool set_shared_with(const Context& peer, bool is_shared);

  // The streams' handles and the modules must be gone.
  void reset();
  // Counts the resets, after which what a thread has cached is stale.
  unsigned generation() const { return generation_; }

  std::atomic<unsigned> flags = 0;
  std::atomic<size_t> stack_limit = kDefaultStackLimit;
  std::atomic<cudaFuncCache> cache_preference = cudaFuncCachePreferNone;

 private:
  static constexpr uint64_t kLegacyStreamId = 1;

  hsa::Device& device_;
  const int ordinal_;
  Pool pool_;
  std::mutex cooperative_mutex_;
  std::atomic<unsigned> generation_ = 0;

  std::mutex queues_mutex_;
  std::vector<std::shared_ptr<hsa::Queue>> queues_;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Stream>> streams_;  // The legacy stream is the first.
  std::vector<const hsa::Device*> peers_;
};

}  // namespace wavecc::cuda
