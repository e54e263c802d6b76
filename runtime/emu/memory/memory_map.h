// Which host memory kernels may reach.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <string>

#include "runtime/emu/gpu.h"

namespace wavecc::emu {

struct MemoryRange {
  uint64_t start = 0;
  uint64_t size = 0;
  Access access = Access::ReadWrite;

  bool is_writable() const { return access == Access::ReadWrite || access == Access::AcrossBus; }
  bool contains(uint64_t address, uint64_t bytes) const { return bytes <= size && address - start <= size - bytes; }
};

class MemoryMap {
 public:
  void add(const MemoryRange& range);
  // Waits for the time slices in progress. Returns what was removed, which is empty if nothing starts there.
  MemoryRange remove(uint64_t start);

 private:
  friend class MemoryView;

  std::mutex turnstile_;  // A writer holds it while it waits, so that readers cannot starve it.
  std::shared_mutex mutex_;
  std::multimap<uint64_t, MemoryRange> ranges_;
  std::deque<MemoryRange> recently_removed_;
  uint64_t removals_ = 0;
};

// One thread's window on the map. Ranges stay put while it is locked, and it may be consulted only then.
class MemoryView {
 public:
  explicit MemoryView(MemoryMap& map) : map_(map) {}

  void lock();
  void unlock() { map_.mutex_.unlock_shared(); }

  // A range that holds all these bytes, or null. The pointer is good until the next call.
  const MemoryRange* find(uint64_t address, uint64_t bytes) {
    for (const MemoryRange& range : recent_)
      if (range.contains(address, bytes)) return &range;
    return search(address, bytes);
  }

  // Says where an address that no range holds lies, as in "4 bytes past the end of...".
  std::string describe(uint64_t address) const;

 private:
  const MemoryRange* search(uint64_t address, uint64_t bytes);

  MemoryMap& map_;
  std::array<MemoryRange, 6> recent_ = {};
  size_t next_recent_ = 0;
  uint64_t removals_ = 0;
};

}  // namespace wavecc::emu
