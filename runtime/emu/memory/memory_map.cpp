// The registry of memory ranges, and the look-up that every global access goes through.
#include "runtime/emu/memory/memory_map.h"

#include <iterator>

#include "support/format.h"

namespace wavecc::emu {
namespace {

constexpr size_t kRemovalsRemembered = 256;
constexpr uint64_t kNearby = 4096;

}  // namespace

void MemoryMap::add(const MemoryRange& range) {
  const std::scoped_lock turn(turnstile_);
  const std::scoped_lock lock(mutex_);
  ranges_.emplace(range.start, range);
}

MemoryRange MemoryMap::remove(uint64_t start) {
  const std::scoped_lock turn(turnstile_);
  const std::scoped_lock lock(mutex_);
  const auto [first, end] = ranges_.equal_range(start);
  if (first == end) return {};
  const auto latest = std::prev(end);
  const MemoryRange removed = latest->second;
  ranges_.erase(latest);
  ++removals_;
  recently_removed_.push_front(removed);
  if (recently_removed_.size() > kRemovalsRemembered) recently_removed_.pop_back();
  return removed;
}

void MemoryView::lock() {
  const std::scoped_lock turn(map_.turnstile_);
  map_.mutex_.lock_shared();
  if (removals_ != map_.removals_) recent_ = {};
  removals_ = map_.removals_;
}

// Ranges rarely overlap, so the nearest one below almost always settles it.
const MemoryRange* MemoryView::search(uint64_t address, uint64_t bytes) {
  for (auto entry = map_.ranges_.upper_bound(address); entry != map_.ranges_.begin();) {
    MemoryRange range = (--entry)->second;
    // Mappings of virtual memory follow one another, and an access may run across them.
    while (range.contains(address, 1) && !range.contains(address, bytes)) {
      const auto next = map_.ranges_.find(range.start + range.size);
      if (next == map_.ranges_.end() || next->second.access != range.access || next->second.size == 0) break;
      range.size += next->second.size;
    }
    if (!range.contains(address, bytes)) continue;
    next_recent_ = (next_recent_ + 1) % recent_.size();
    return &(recent_[next_recent_] = range);
  }
  return nullptr;
}

std::string MemoryView::describe(uint64_t address) const {
  if (address < kNearby) return "through a null pointer";
  const auto above = map_.ranges_.upper_bound(address);
  const MemoryRange below = above == map_.ranges_.begin() ? MemoryRange{} : std::prev(above)->second;
  const uint64_t end = below.start + below.size;
  if (address < end) return formatted("across the end of an allocation of {} bytes", below.size);
  for (const MemoryRange& range : map_.recently_removed_)
    if (range.contains(address, 1)) return formatted("in an allocation of {} bytes that was freed", range.size);
  const uint64_t gap_above = above == map_.ranges_.end() ? kNearby : above->first - address;
  if (address - end < kNearby && address - end < gap_above)
    return formatted("{} bytes past the end of an allocation of {} bytes", address - end, below.size);
  if (gap_above < kNearby) return formatted("{} bytes before an allocation of {} bytes", gap_above, above->second.size);
  return "outside every allocation";
}

}  // namespace wavecc::emu
