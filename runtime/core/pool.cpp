// Splits chunks into blocks, and joins freed blocks with their neighbours.
#include "runtime/core/pool.h"

#include <algorithm>
#include <iterator>

#include "support/rounding.h"

namespace wavecc::core {
namespace {

constexpr size_t kChunkBytes = 4 * Pool::kLargestPooledBytes;

}  // namespace

Block Pool::allocate(size_t size) {
  if (reclaim_) reclaim_();
  const bool has_own_chunk = is_exact_ || size > kLargestPooledBytes;
  if (!has_own_chunk) size = std::max(kAlignment, align_up(size, kAlignment));
  std::unique_lock lock(mutex_);
  std::byte* start = has_own_chunk ? add_chunk(size) : carve(size);
  lock.unlock();
  return {start, [this, size, has_own_chunk](std::byte* block) {
            const std::lock_guard guard(mutex_);
            has_own_chunk ? remove_chunk(block) : release(block, size);
          }};
}

void Pool::trim() {
  const std::lock_guard lock(mutex_);
  if (spare_chunk_ != nullptr) remove_chunk(std::exchange(spare_chunk_, nullptr));
}

size_t Pool::reserved_bytes() const {
  const std::lock_guard lock(mutex_);
  return reserved_bytes_;
}

bool Pool::holds(const std::byte* address) const {
  const std::lock_guard lock(mutex_);
  const auto next = chunks_.upper_bound(address);
  return next != chunks_.begin() && address < std::prev(next)->first + std::prev(next)->second.size;
}

void Pool::prepare_chunks(std::function<void(const hsa::Buffer&)> prepare) {
  const std::lock_guard lock(mutex_);
  prepare_ = std::move(prepare);
  for (const auto& [start, chunk] : chunks_) prepare_(chunk.buffer);
}

std::byte* Pool::add_chunk(size_t size) {
  hsa::Buffer buffer = source_(size);
  if (prepare_) prepare_(buffer);
  std::byte* start = buffer.get();
  chunks_.emplace(start, Chunk{std::move(buffer), size});
  reserved_bytes_ += size;
  return start;
}

void Pool::remove_chunk(std::byte* start) { reserved_bytes_ -= chunks_.extract(start).mapped().size; }

std::byte* Pool::carve(size_t size) {
  auto gap = gaps_by_size_.lower_bound({size, nullptr});
  if (gap == gaps_by_size_.end()) {
    add_gap(spare_chunk_ ? std::exchange(spare_chunk_, nullptr) : add_chunk(kChunkBytes), kChunkBytes);
    gap = gaps_by_size_.lower_bound({size, nullptr});
  }
  std::byte* start = gap->second;
  const size_t rest = remove_gap(start) - size;
  if (rest != 0) add_gap(start + size, rest);
  return start;
}

// Two chunks may be neighbours in the address space, but a gap never spans them.
void Pool::release(std::byte* start, size_t size) {
  if (gaps_.contains(start + size) && !chunks_.contains(start + size)) size += remove_gap(start + size);
  const auto next = gaps_.lower_bound(start);
  if (next != gaps_.begin() && !chunks_.contains(start)) {
    const auto [previous, previous_size] = *std::prev(next);
    if (previous + previous_size == start) {
      start = previous;
      size += remove_gap(previous);
    }
  }
  if (size < kChunkBytes) {
    add_gap(start, size);
  } else if (spare_chunk_ == nullptr) {
    spare_chunk_ = start;
  } else {
    remove_chunk(start);
  }
}

void Pool::add_gap(std::byte* start, size_t size) {
  gaps_.emplace(start, size);
  gaps_by_size_.emplace(size, start);
}

size_t Pool::remove_gap(std::byte* start) {
  const size_t size = gaps_.extract(start).mapped();
  gaps_by_size_.erase({size, start});
  return size;
}

}  // namespace wavecc::core
