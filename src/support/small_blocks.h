// An allocator for a process that makes and frees millions of small vectors, and then ends. Freed blocks wait in a list
// for their size, in the thread that freed them, and never go back to the C library.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>
#include <utility>

namespace wavecc {

class SmallBlocks {
 public:
  void* allocate(size_t bytes) {
    if (bytes > kMaxSteps * kStep - sizeof(Header)) return allocate_large(bytes);
    const size_t steps = (bytes + sizeof(Header) + kStep - 1) / kStep;
    if (void* const block = freed_[steps]) return std::exchange(freed_[steps], *static_cast<void**>(block));
    if (static_cast<size_t>(end_ - next_) < steps * kStep) {
      next_ = checked_malloc(kChunkBytes) + kStep;
      end_ = next_ + kChunkBytes - kStep;
    }
    header_of(next_) = steps;
    return std::exchange(next_, next_ + steps * kStep);
  }

  void release(void* block) {
    if (block == nullptr) return;
    const Header steps = header_of(block);
    if (steps == kLarge) return std::free(static_cast<char*>(block) - kStep);
    *static_cast<void**>(block) = std::exchange(freed_[steps], block);
  }

 private:
  using Header = size_t;  // just before a block: its size in steps, with the next one's header
  static constexpr Header kLarge = 0;
  static constexpr size_t kStep = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  static constexpr size_t kMaxSteps = 32;
  static constexpr size_t kChunkBytes = 16 << 10;

  static Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }

  static char* checked_malloc(size_t bytes) {
    void* const block = std::malloc(bytes);
    if (block == nullptr) throw std::bad_alloc();
    return static_cast<char*>(block);
  }

  static void* allocate_large(size_t bytes) {
    if (bytes + kStep < bytes) throw std::bad_alloc();
    char* const block = checked_malloc(bytes + kStep) + kStep;
    header_of(block) = kLarge;
    return block;
  }

  void* freed_[kMaxSteps + 1] = {};
  char* next_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace wavecc
