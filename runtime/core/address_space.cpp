// An ordered map of disjoint ranges.
#include "runtime/core/address_space.h"

#include <algorithm>
#include <iterator>

namespace wavecc::core {

bool AddressSpace::add(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  const auto next = allocations_.lower_bound(allocation.start + allocation.size);
  if (next != allocations_.begin()) {
    const Allocation& previous = std::prev(next)->second;
    if (previous.start + previous.size > allocation.start) return false;
  }
  if (allocation.block.get() != allocation.start) has_aliases_ = true;
  allocations_.emplace_hint(next, allocation.start, allocation)->second.id = ++last_id_;
  return true;
}

std::optional<Allocation> AddressSpace::find(const void* pointer) const {
  const std::lock_guard lock(mutex_);
  const auto next = allocations_.upper_bound(static_cast<const std::byte*>(pointer));
  if (next == allocations_.begin()) return std::nullopt;
  const Allocation& allocation = std::prev(next)->second;
  if (allocation.offset_of(pointer) >= allocation.size) return std::nullopt;
  return allocation;
}

std::vector<Allocation> AddressSpace::all() const {
  const std::lock_guard lock(mutex_);
  std::vector<Allocation> allocations;
  allocations.reserve(allocations_.size());
  for (const auto& [start, allocation] : allocations_) allocations.push_back(allocation);
  return allocations;
}

std::optional<Allocation> AddressSpace::take(const void* start, std::initializer_list<MemoryKind> kinds) {
  const std::lock_guard lock(mutex_);
  const auto found = allocations_.find(static_cast<const std::byte*>(start));
  if (found == allocations_.end() || std::find(kinds.begin(), kinds.end(), found->second.kind) == kinds.end())
    return std::nullopt;
  return std::move(allocations_.extract(found).mapped());
}

void AddressSpace::replace(const std::byte* first, const std::byte* end, std::span<const Allocation> allocations) {
  const std::lock_guard lock(mutex_);
  allocations_.erase(allocations_.lower_bound(first), allocations_.lower_bound(end));
  for (const Allocation& allocation : allocations)
    allocations_.emplace(allocation.start, allocation).first->second.id = ++last_id_;
}

void AddressSpace::remove_all_of(const Context& owner) {
  const std::lock_guard lock(mutex_);
  std::erase_if(allocations_, [&](const auto& entry) { return entry.second.owner == &owner; });
}

void AddressSpace::note_revealed(const Allocation& allocation, Block block) {
  const std::lock_guard lock(mutex_);
  const auto found = allocations_.find(allocation.start);
  if (found == allocations_.end() || found->second.id != allocation.id) return;
  if (block.get() != allocation.start) has_aliases_ = true;
  found->second.block = std::move(block);
  found->second.is_withheld = false;
}

bool AddressSpace::has_reachable_host_memory() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(
      allocations_, [](const auto& entry) { return !entry.second.is_on_device() && !entry.second.is_withheld; });
}

}  // namespace wavecc::core
