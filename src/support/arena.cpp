#include "support/arena.h"

#include <algorithm>

#include "support/huge_pages.h"

namespace wavecc {

struct Arena::Block {
  Block* previous;
};

struct Arena::Cleanup {
  Cleanup* previous;
  void* object;
  void (*destroy)(void*);
};

Arena::~Arena() {
  for (const Cleanup* cleanup = cleanups_; cleanup; cleanup = cleanup->previous) cleanup->destroy(cleanup->object);
  while (blocks_) ::operator delete(std::exchange(blocks_, blocks_->previous));
}

std::string_view Arena::copy_string(std::string_view text) {
  char* copied = allocate_array<char>(text.size() + 1);
  *std::copy(text.begin(), text.end(), copied) = '\0';
  return {copied, text.size()};
}

void* Arena::allocate_in_new_block(size_t bytes, size_t alignment) {
  constexpr size_t kLargestBlock = 8 * kHugePageBytes;
  const size_t size = std::max(block_bytes_, sizeof(Block) + bytes + alignment);
  block_bytes_ = std::min(2 * block_bytes_, kLargestBlock);
  blocks_ = new (::operator new(size)) Block{blocks_};
  prefer_huge_pages(blocks_, size);
  next_ = reinterpret_cast<uintptr_t>(blocks_ + 1);
  limit_ = reinterpret_cast<uintptr_t>(blocks_) + size;
  return allocate(bytes, alignment);
}

void Arena::add_cleanup(void* object, void (*destroy)(void*)) {
  cleanups_ = make<Cleanup>(Cleanup{cleanups_, object, destroy});
}

}  // namespace wavecc
