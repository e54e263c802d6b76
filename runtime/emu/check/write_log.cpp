// The log's storage comes straight from the kernel, which supplies zeroed pages only as they are written.
#include "runtime/emu/check/write_log.h"

#include <sys/mman.h>

#include <new>

namespace wavecc::emu {

static_assert(std::atomic<GlobalWrite>::is_always_lock_free);

WriteLog::~WriteLog() {
  for (const auto& [number, entries] : chunks_) munmap(entries, kChunkBytes / 4 * sizeof(GlobalWrite));
}

void WriteLog::release(uint32_t group, uint32_t time) {
  std::atomic<uint32_t>& entry = released_[group % released_.size()];
  for (uint32_t known = entry; known < time && !entry.compare_exchange_weak(known, time);) {
  }
}

std::atomic<GlobalWrite>* WriteLog::chunk(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = chunks_.find(number); known != chunks_.end()) return known->second;
  void* pages = mmap(nullptr, kChunkBytes / 4 * sizeof(GlobalWrite), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return chunks_[number] = static_cast<std::atomic<GlobalWrite>*>(pages);
}

}  // namespace wavecc::emu
