// A context's streams and limits.
#include "runtime/core/context.h"

#include <algorithm>

#include "runtime/core/runtime.h"

namespace wavecc::core {
namespace {

constexpr size_t kLargestStackLimit = 512 << 10;
constexpr size_t kLargestPendingLaunchLimit = 1 << 24;
constexpr size_t kLargestPrintfLimit = size_t{1} << 30;

bool is_blocking(const Stream& stream) { return (stream.flags() & cudaStreamNonBlocking) == 0; }

}  // namespace

Context::Context(Gpu& gpu, Kind kind)
    : gpu_(gpu), kind_(kind), streams_{std::make_shared<Stream>(*this, kLegacyStreamId, cudaStreamDefault, 0)} {}

void Context::activate() {
  static std::atomic<uint64_t> last_id = 0;
  if (!is_active()) id_ = ++last_id;
}

void Context::deactivate() {
  const std::lock_guard lock(mutex_);
  streams_ = {std::make_shared<Stream>(*this, kLegacyStreamId, cudaStreamDefault, 0)};
  flags_ = 0;
  stack_limit = kDefaultStackLimit;
  pending_launch_limit = kDefaultPendingLaunchLimit;
  cache_preference = cudaFuncCachePreferNone;
  id_ = 0;
}

void Context::require_healthy() const { require_success(error_for(device().fault())); }

void Context::finish_waiting() const {
  device().services().flush();
  require_healthy();
}

std::shared_ptr<Stream> Context::legacy_stream() {
  const std::lock_guard lock(mutex_);
  return streams_.front();
}

std::shared_ptr<Stream> Context::create_stream(unsigned stream_flags, int priority) {
  static std::atomic<uint64_t> last_id = kLegacyStreamId;
  collect_streams();
  const std::lock_guard lock(mutex_);
  return streams_.emplace_back(std::make_shared<Stream>(*this, ++last_id, stream_flags, priority));
}

void Context::collect_streams() {
  const std::lock_guard lock(mutex_);
  std::erase_if(streams_, [&](const std::shared_ptr<Stream>& stream) {
    return stream.use_count() == 1 && !is_legacy(*stream) && stream->is_idle();
  });
}

std::vector<std::shared_ptr<Stream>> Context::implicit_predecessors(const Stream& stream) {
  if (!is_blocking(stream)) return {};
  const std::lock_guard lock(mutex_);
  if (!is_legacy(stream)) return {streams_.front()};
  std::vector<std::shared_ptr<Stream>> others;
  std::copy_if(streams_.begin() + 1, streams_.end(), std::back_inserter(others),
               [](const std::shared_ptr<Stream>& other) { return is_blocking(*other); });
  return others;
}

void Context::wait_until_idle() {
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<Stream>> streams = streams_;
  lock.unlock();
  for (const std::shared_ptr<Stream>& stream : streams) stream->wait();
}

void Context::set_flags(unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0);
  flags_ = flags;
}

size_t Context::limit(cudaLimit limit) const {
  if (limit == cudaLimitDevRuntimePendingLaunchCount) return pending_launch_limit;
  const hsa::Services::Limits limits = device().services().limits();
  const size_t values[] = {stack_limit, limits.printf_bytes, limits.heap_bytes};
  require(limit <= cudaLimitPersistingL2CacheSize);
  require(static_cast<size_t>(limit) < std::size(values), cudaErrorUnsupportedLimit);
  return values[limit];
}

void Context::set_limit(cudaLimit limit, size_t value) {
  require(limit <= cudaLimitPersistingL2CacheSize);
  if (limit == cudaLimitPersistingL2CacheSize) return require(value == 0, cudaErrorUnsupportedLimit);
  if (limit == cudaLimitDevRuntimePendingLaunchCount) {
    require(value <= kLargestPendingLaunchLimit, cudaErrorMemoryAllocation);
    pending_launch_limit = value;
    return;
  }
  if (limit == cudaLimitStackSize) {
    require(value <= kLargestStackLimit);
    stack_limit = value;
    return;
  }
  require(limit == cudaLimitPrintfFifoSize || limit == cudaLimitMallocHeapSize, cudaErrorUnsupportedLimit);
  const bool is_heap = limit == cudaLimitMallocHeapSize;
  require(value <= (is_heap ? device().info().memory_bytes : kLargestPrintfLimit), cudaErrorMemoryAllocation);
  hsa::Services& services = device().services();
  hsa::Services::Limits limits = services.limits();
  (is_heap ? limits.heap_bytes : limits.printf_bytes) = value;
  for (Context* user : runtime().contexts_on(gpu_)) user->wait_until_idle();
  require(!is_heap || !services.is_heap_in_use());
  services.set_limits(limits);
}

}  // namespace wavecc::core
