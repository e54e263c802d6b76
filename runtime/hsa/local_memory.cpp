// Entries change while kernels run. That is safe because each is 16 aligned bytes, which move in one piece, and because
// a kernel can be handed memory only after it has been added.
#include "runtime/hsa/local_memory.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "runtime/hsa/device.h"
#include "support/error.h"
#include "support/rounding.h"

namespace wavecc::hsa {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr uint64_t kGranuleBytes = uint64_t{1} << elf::kLocalGranuleBits;
// The GPU's allocations lie among the process's other mappings, so the table spans more than the GPU's memory.
constexpr uint64_t kSpanPerByteOfMemory = 4;

elf::LocalRange pages_of(std::span<const std::byte> memory) {
  const auto start = reinterpret_cast<uintptr_t>(memory.data());
  if (start % kPageBytes != 0) return {start, start + memory.size()};  // It may share its pages.
  return {start, align_up(start + memory.size(), kPageBytes)};
}

// The granules whose entries may hold a run.
uint64_t first_granule_near(elf::LocalRange run) { return std::max<uint64_t>(run.start / kGranuleBytes, 1) - 1; }
uint64_t end_granule_near(elf::LocalRange run) { return (run.end - 1) / kGranuleBytes + 2; }

}  // namespace

elf::LocalRange LocalRuns::add(elf::LocalRange pages) {
  if (const auto above = ends_.extract(pages.end)) pages.end = above.mapped();
  const auto next = ends_.lower_bound(pages.start);
  if (next != ends_.begin() && std::prev(next)->second == pages.start) pages.start = std::prev(next)->first;
  ends_[pages.start] = pages.end;
  return pages;
}

elf::LocalRange LocalRuns::remove(elf::LocalRange pages) {
  const auto next = ends_.upper_bound(pages.start);
  WAVECC_ASSERT(next != ends_.begin() && std::prev(next)->second >= pages.end);
  const elf::LocalRange run = {std::prev(next)->first, std::prev(next)->second};
  ends_.erase(run.start);
  if (run.start < pages.start) ends_[run.start] = pages.start;
  if (pages.end < run.end) ends_[pages.end] = run.end;
  return run;
}

// A granule that holds nothing stands for a neighbour's run, since kernels look a little beyond their pointers.
elf::LocalRange LocalRuns::best_for(uint64_t granule) const {
  const uint64_t first = granule * kGranuleBytes;
  const uint64_t limit = first + kGranuleBytes;
  elf::LocalRange best;
  int64_t most = -static_cast<int64_t>(kGranuleBytes);  // bytes in common, or less the distance
  for (auto run = ends_.lower_bound(limit + kGranuleBytes); run != ends_.begin();) {
    const auto [start, end] = *--run;
    const auto common = static_cast<int64_t>(std::min(end, limit) - std::max(start, first));
    if (common > most) best = {start, end}, most = common;
    if (start <= first) break;
  }
  return best;
}

std::vector<elf::LocalRange> LocalRuns::all() const {
  std::vector<elf::LocalRange> runs;
  runs.reserve(ends_.size());
  for (const auto& [start, end] : ends_) runs.push_back({start, end});
  return runs;
}

LocalListing LocalMemory::list(std::span<std::byte> memory) {
  if (memory.empty()) return nullptr;
  LocalListing listing(memory.data(), {this, memory.size()});
  const std::lock_guard lock(mutex_);
  write_entries_around(runs_.add(pages_of(memory)));
  return listing;
}

void UnlistMemory::operator()(std::byte* start) const {
  const std::lock_guard lock(table->mutex_);
  try {
    table->write_entries_around(table->runs_.remove(pages_of({start, size})));
  } catch (const Error&) {
    // The table is out of date, so no kernel may run before a reset has dropped it.
    table->device_.record_fault(Fault::Other);
  }
}

// Granules that share an entry overwrite one another, which only sends the loser's atomics the slow way.
void LocalMemory::write_entries_around(elf::LocalRange run) const {
  if (table_ == nullptr || device_.fault() != Fault::None) return;
  const uint64_t end = end_granule_near(run);
  std::vector<elf::LocalRange> entries;
  for (uint64_t granule = first_granule_near(run); granule < end;) {
    const size_t index = granule % entries_;
    entries.resize(std::min(end - granule, entries_ - index));
    for (elf::LocalRange& entry : entries) entry = runs_.best_for(granule++);
    device_.platform().copy(table_ + index, entries.data(), std::span(entries).size_bytes());
  }
}

elf::LocalMemoryWords LocalMemory::words_for(const std::byte* variable) {
  const std::lock_guard lock(mutex_);
  if (table_ == nullptr) {
    entries_ = std::bit_ceil(kSpanPerByteOfMemory * device_.info().memory_bytes / kGranuleBytes);
    std::vector<elf::LocalRange> entries(entries_);
    for (const elf::LocalRange run : runs_.all()) {
      for (uint64_t granule = first_granule_near(run); granule < end_granule_near(run); ++granule)
        entries[granule % entries_] = runs_.best_for(granule);
    }
    Buffer table = device_.platform().allocate(pool_, std::span(entries).size_bytes());
    device_.platform().copy(table.get(), entries.data(), std::span(entries).size_bytes());
    table_ = reinterpret_cast<elf::LocalRange*>(table.release());
  }
  const auto empty = reinterpret_cast<uintptr_t>(variable) + offsetof(elf::LocalMemoryWords, empty);
  return {.table_distance = reinterpret_cast<uintptr_t>(table_) - empty,
          .offset_mask = (entries_ - 1) * sizeof(elf::LocalRange)};
}

void LocalMemory::reset() {
  const std::lock_guard lock(mutex_);
  if (table_ != nullptr) device_.api().amd_memory_pool_free(std::exchange(table_, nullptr));
}

}  // namespace wavecc::hsa
