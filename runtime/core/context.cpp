// A GPU's streams, queues and memory pool.
#include "runtime/core/context.h"

#include <algorithm>

#include "runtime/core/call.h"

namespace wavecc::core {
namespace {

bool is_blocking(const Stream& stream) { return (stream.flags() & cudaStreamNonBlocking) == 0; }

}  // namespace

Context::Context(Gpu& gpu)
    : gpu_(gpu), streams_{std::make_shared<Stream>(*this, kLegacyStreamId, cudaStreamDefault, 0)} {}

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

void Context::reset() {
  const std::lock_guard lock(mutex_);
  streams_ = {std::make_shared<Stream>(*this, kLegacyStreamId, cudaStreamDefault, 0)};
  gpu_.reset();
  flags = 0;
  stack_limit = kDefaultStackLimit;
  cache_preference = cudaFuncCachePreferNone;
  ++generation_;
}

}  // namespace wavecc::core
