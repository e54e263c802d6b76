// A GPU's streams, queues and memory pool.
#include "runtime/cuda/context.h"

#include <algorithm>

#include "runtime/cuda/call.h"

namespace wavecc::cuda {
namespace {

// A GPU has few hardware queues, and its driver shares them out slowly. Further streams share ours, which cannot
// deadlock: a kernel enters a queue only when everything that it must wait for is over or ahead of it.
constexpr size_t kMaxQueues = 8;

bool is_blocking(const Stream& stream) { return (stream.flags() & cudaStreamNonBlocking) == 0; }

}  // namespace

Context::Context(hsa::Device& device, int ordinal)
    : device_(device),
      ordinal_(ordinal),
      pool_([&device](size_t size) { return device.allocate(size); }, device.platform().wants_exact_allocations()),
      streams_{std::make_shared<Stream>(*this, kLegacyStreamId, cudaStreamDefault, 0)} {}

void Context::require_healthy() const { require_success(error_for(device_.fault())); }

void Context::finish_waiting() const {
  device_.services().flush();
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

std::shared_ptr<hsa::Queue> Context::acquire_queue() {
  const std::lock_guard lock(queues_mutex_);
  const auto least_shared = std::min_element(
      queues_.begin(), queues_.end(), [](const auto& a, const auto& b) { return a.use_count() < b.use_count(); });
  if (least_shared != queues_.end() && (least_shared->use_count() == 1 || queues_.size() == kMaxQueues))
    return *least_shared;
  return queues_.emplace_back(std::make_shared<hsa::Queue>(device_));
}

void Context::wait_until_idle() {
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<Stream>> streams = streams_;
  lock.unlock();
  for (const std::shared_ptr<Stream>& stream : streams) stream->wait();
}

bool Context::set_shared_with(const Context& peer, bool is_shared) {
  const std::lock_guard lock(mutex_);
  const bool was_shared = std::erase(peers_, &peer.device_) != 0;
  if (is_shared) peers_.push_back(&peer.device_);
  if (was_shared == is_shared) return false;
  pool_.prepare_chunks([this, peers = peers_](const hsa::Buffer& chunk) { device_.share(chunk, peers); });
  return true;
}

void Context::reset() {
  const std::lock_guard lock(mutex_);
  streams_ = {std::make_shared<Stream>(*this, kLegacyStreamId, cudaStreamDefault, 0)};
  std::unique_lock queues_lock(queues_mutex_);
  queues_.clear();
  queues_lock.unlock();
  pool_.trim();
  device_.reset();
  flags = 0;
  stack_limit = kDefaultStackLimit;
  cache_preference = cudaFuncCachePreferNone;
  ++generation_;
}

}  // namespace wavecc::cuda
