// Shares a GPU's queues out among streams, and its memory with its peers.
#include "runtime/core/gpu.h"

#include <algorithm>

namespace wavecc::core {
namespace {

// A GPU has few hardware queues, and its driver shares them out slowly. Further streams share ours, which cannot
// deadlock: a kernel enters a queue only when everything that it must wait for is over or ahead of it.
constexpr size_t kMaxQueues = 8;

}  // namespace

Gpu::Gpu(hsa::Device& device, int ordinal)
    : device_(device),
      ordinal_(ordinal),
      pool_([&device](size_t size) { return device.allocate(size); }, device.platform().wants_exact_allocations()) {}

std::shared_ptr<hsa::Queue> Gpu::acquire_queue() {
  const std::lock_guard lock(queues_mutex_);
  const auto least_shared = std::min_element(
      queues_.begin(), queues_.end(), [](const auto& a, const auto& b) { return a.use_count() < b.use_count(); });
  if (least_shared != queues_.end() && (least_shared->use_count() == 1 || queues_.size() == kMaxQueues))
    return *least_shared;
  return queues_.emplace_back(std::make_shared<hsa::Queue>(device_));
}

bool Gpu::set_shared_with(const Gpu& peer, bool is_shared) {
  const std::lock_guard lock(peers_mutex_);
  const bool was_shared = std::erase(peers_, &peer.device_) != 0;
  if (is_shared) peers_.push_back(&peer.device_);
  if (was_shared == is_shared) return false;
  pool_.prepare_chunks([this, peers = peers_](const hsa::Buffer& chunk) { device_.share(chunk, peers); });
  return true;
}

void Gpu::reset() {
  std::unique_lock lock(queues_mutex_);
  queues_.clear();
  lock.unlock();
  pool_.trim();
  device_.reset();
}

}  // namespace wavecc::core
