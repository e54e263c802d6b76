// A best-fit allocator over large chunks, because each HSA allocation costs a system call and at least a page.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "runtime/hsa/platform.h"

namespace wavecc::core {

// Memory that goes back to its pool when the last user lets go.
using Block = std::shared_ptr<std::byte>;

// It must outlive its blocks. All members may be called from any thread.
class Pool {
 public:
  static constexpr size_t kAlignment = 256;
  static constexpr size_t kLargestPooledBytes = size_t{2} << 20;

  // With `is_exact`, every block is an HSA allocation of just its size. `reclaim` is called before each
  // allocation, and may give blocks back.
  Pool(std::function<hsa::Buffer(size_t)> source, bool is_exact, std::function<void()> reclaim = {})
      : source_(std::move(source)), is_exact_(is_exact), reclaim_(std::move(reclaim)) {}

  Block allocate(size_t size);
  // Gives back the chunk that is kept for reuse.
  void trim();
  size_t reserved_bytes() const;
  bool holds(const std::byte* address) const;
  // Applies `prepare` to every chunk, now and in future.
  void prepare_chunks(std::function<void(const hsa::Buffer&)> prepare);

 private:
  struct Chunk {
    hsa::Buffer buffer;
    size_t size = 0;
  };

  std::byte* add_chunk(size_t size);
  std::byte* carve(size_t size);
  void release(std::byte* start, size_t size);
  void add_gap(std::byte* start, size_t size);
  size_t remove_gap(std::byte* start);
  void remove_chunk(std::byte* start);

  const std::function<hsa::Buffer(size_t)> source_;
  const bool is_exact_;
  const std::function<void()> reclaim_;
  mutable std::mutex mutex_;
  std::function<void(const hsa::Buffer&)> prepare_;
  std::map<std::byte*, Chunk, std::less<>> chunks_;
  std::map<std::byte*, size_t> gaps_;
  std::set<std::pair<size_t, std::byte*>> gaps_by_size_;
  std::byte* spare_chunk_ = nullptr;  // Wholly free, so that allocating and freeing in a loop calls HSA once.
  size_t reserved_bytes_ = 0;
};

}  // namespace wavecc::core
