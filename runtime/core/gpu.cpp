// Takes a GPU's memory back from its streams, and shares it with its peers.
#include "runtime/core/gpu.h"

#include <algorithm>

namespace wavecc::core {

Gpu::Gpu(hsa::Device& device, int ordinal)
    : device_(device),
      ordinal_(ordinal),
      pool_([&device](size_t size) { return device.allocate(size); }, device.platform().wants_exact_allocations(),
            [this] { release_finished(); }),
      staging_pool_([&device](size_t size) { return device.platform().allocate_host(size); }, /*is_exact=*/false,
                    [this] { release_finished(); }) {}

// After a fault a signal may have ended before the copy that it waited for.
void Gpu::release_finished() {
  if (device_.fault() == hsa::Fault::None) retention_.release_finished();
}

// Only a newer ROCr knows what other processes hold.
size_t Gpu::available_bytes() {
  release_finished();
  const size_t capacity = device_.info().memory_bytes;
  const size_t unreserved = capacity - std::min(capacity, pool_.reserved_bytes());
  return std::min<size_t>(unreserved, device_.available_bytes().value_or(capacity));
}

bool Gpu::set_shared_with(const Gpu& peer, bool is_shared) {
  const std::lock_guard lock(peers_mutex_);
  const bool was_shared = std::erase(peers_, &peer.device_) != 0;
  if (is_shared) peers_.push_back(&peer.device_);
  if (was_shared == is_shared) return false;
  pool_.prepare_chunks([this, peers = peers_](const hsa::Buffer& chunk) { device_.share(chunk, peers); });
  return true;
}

bool Gpu::shares_with(const Gpu& peer, const std::byte* address) {
  const std::lock_guard lock(peers_mutex_);
  return std::ranges::find(peers_, &peer.device_) != peers_.end() && pool_.holds(address);
}

void Gpu::reset() {
  retention_.release_finished();
  pool_.trim();
  staging_pool_.trim();
  device_.reset();
}

}  // namespace wavecc::core
