// Large blocks that will be filled from one end. A page fault for each 4 KiB of them costs more than the filling.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace wavecc {

constexpr size_t kHugePageBytes = size_t{2} << 20;

// For the whole huge pages within the block. It is advice, so a refusal changes nothing.
inline void prefer_huge_pages(void* block, size_t bytes) {
  const size_t before = -reinterpret_cast<uintptr_t>(block) % kHugePageBytes;
  if (bytes < before + kHugePageBytes) return;
  ::madvise(static_cast<char*>(block) + before, (bytes - before) / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

}  // namespace wavecc
