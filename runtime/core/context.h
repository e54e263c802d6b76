// A context: the streams and settings of one user of a GPU. Its memory, modules and events name it as their owner.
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

// The object outlives the context that it stands for, and may later stand for another, so references to it never
// dangle. All members may be called from any thread, but nothing else may use a context while it ends.
class Context {
 public:
  static constexpr size_t kDefaultStackLimit = 1024;

  enum class Kind : uint8_t { Primary, Created };

  Context(Gpu& gpu, Kind kind);

  Gpu& gpu() const { return gpu_; }
  hsa::Device& device() const { return gpu_.device(); }
  int ordinal() const { return gpu_.ordinal(); }
  Pool& pool() const { return gpu_.pool(); }

  bool is_primary() const { return kind_ == Kind::Primary; }
  bool is_active() const { return id_ != 0; }
  // Each activation has one of its own, so what a thread has cached can be told to be stale.
  uint64_t id() const { return id_; }
  void activate();
  // Forgets the streams and settings. The streams must be idle, and their handles gone.
  void deactivate();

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

  unsigned flags() const { return flags_; }
  void set_flags(unsigned flags);
  // The heap and the buffer of printf are the GPU's, so all its contexts see those two limits change.
  size_t limit(cudaLimit limit) const;
  void set_limit(cudaLimit limit, size_t value);

  // Kept by context_lifetime.cpp.
  unsigned holders = 0;
  std::atomic<bool> is_held_by_runtime_api = false;

  std::atomic<size_t> stack_limit = kDefaultStackLimit;
  static constexpr size_t kDefaultPendingLaunchLimit = 2048;
  std::atomic<size_t> pending_launch_limit = kDefaultPendingLaunchLimit;
  std::atomic<cudaFuncCache> cache_preference = cudaFuncCachePreferNone;

 private:
  static constexpr uint64_t kLegacyStreamId = 1;

  Gpu& gpu_;
  const Kind kind_;
  std::atomic<uint64_t> id_ = 0;
  std::atomic<unsigned> flags_ = 0;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Stream>> streams_;  // The legacy stream is the first.
};

}  // namespace wavecc::core
