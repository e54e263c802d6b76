// provides: __wavecc_aligned_malloc free malloc
// malloc and new. Blocks are cut from the heap in sizes that come four to an octave, and a freed block waits on the
// list for its size. Nothing takes a lock, so the lanes of a wave cannot hold each other up.
struct __wavecc_heap {
  static constexpr unsigned kSizeCount = 128;
  // The size of a header that stands before an aligned address, and whose `next_free` leads back to the real one.
  static constexpr unsigned kInsideBlock = kSizeCount;
  // Space is counted in these, which are also the headers of blocks.
  struct alignas(16) Unit {
    unsigned size_index;
    unsigned next_free;
  };

  unsigned long long units_cut;
  // The first free block of each size, under a count of changes that tells a list from one that has come back to it.
  unsigned long long free_lists[kSizeCount];

  __device__ Unit* unit(unsigned long index) { return (Unit*)this + index; }

  __device__ static unsigned long units_of(unsigned size_index) {
    return size_index < 4 ? size_index + 1 : (5ul + size_index % 4) << (size_index / 4 - 1);
  }

  __device__ static unsigned size_index_for(unsigned units) {
    const int shift = max(29 - __clz(units - 1), 0);
    return 4 * shift + ((units - 1) >> shift);
  }

  __device__ static unsigned long long with_first(unsigned long long list, unsigned first) {
    return ((list >> 32) + 1) << 32 | first;
  }

  __device__ Unit* reuse(unsigned size_index) {
    unsigned long long list = __wavecc_atomic_load(&free_lists[size_index]);
    while ((unsigned)list != 0) {
      __threadfence();
      Unit* block = unit((unsigned)list);
      const unsigned long long assumed = list;
      list = atomicCAS(&free_lists[size_index], assumed, with_first(list, __wavecc_atomic_load(&block->next_free)));
      if (list == assumed) return block;
    }
    return nullptr;
  }

  __device__ Unit* cut(unsigned size_index, unsigned long capacity) {
    const unsigned long first = sizeof(__wavecc_heap) / sizeof(Unit) + 1, units = 1 + units_of(size_index);
    unsigned long long used = __wavecc_atomic_load(&units_cut);
    while (first + used + units <= capacity) {
      const unsigned long long assumed = used;
      used = atomicCAS(&units_cut, assumed, assumed + units);
      if (used != assumed) continue;
      unit(first + used)->size_index = size_index;
      return unit(first + used);
    }
    return nullptr;
  }

  __device__ void release(Unit* block) {
    unsigned long long* free_list = &free_lists[__wavecc_atomic_load(&block->size_index)];
    unsigned long long list = __wavecc_atomic_load(free_list), assumed;
    do {
      assumed = list;
      atomicExch(&block->next_free, (unsigned)list);
      __threadfence();
      list = atomicCAS(free_list, assumed, with_first(list, (unsigned)(block - unit(0))));
    } while (list != assumed);
  }
};

__device__ __noinline__ inline void* malloc(unsigned long bytes) {
  if (__wavecc_services == nullptr) return nullptr;
  const unsigned long capacity = min(__wavecc_services->heap_bytes / 16, 0xffffffffull);
  if (bytes / 16 >= capacity || capacity * 16 < sizeof(__wavecc_heap)) return nullptr;
  __wavecc_heap* heap = (__wavecc_heap*)__wavecc_services->heap;
  const unsigned wanted = __wavecc_heap::size_index_for(max((unsigned)((bytes + 15) / 16), 1u));
  // When there is neither a free block of the size nor uncut space, a larger free block serves.
  __wavecc_heap::Unit* block = nullptr;
  for (unsigned size_index = wanted; block == nullptr && size_index < __wavecc_heap::kSizeCount; ++size_index) {
    block = heap->reuse(size_index);
    if (block == nullptr && size_index == wanted) block = heap->cut(wanted, capacity);
  }
  __threadfence();
  return block == nullptr ? nullptr : block + 1;
}

__device__ __noinline__ inline void free(void* address) {
  if (address == nullptr) return;
  __wavecc_heap::Unit* block = (__wavecc_heap::Unit*)address - 1;
  if (block->size_index == __wavecc_heap::kInsideBlock) block -= block->next_free;
  ((__wavecc_heap*)__wavecc_services->heap)->release(block);
}

__device__ inline void* __wavecc_aligned_malloc(unsigned long bytes, unsigned long alignment) {
  if (bytes + alignment < bytes) return nullptr;
  __wavecc_heap::Unit* first = (__wavecc_heap::Unit*)malloc(bytes + alignment);
  const unsigned skipped = (-(unsigned long)first & (alignment - 1)) / sizeof *first;
  if (skipped != 0) first[skipped - 1] = {__wavecc_heap::kInsideBlock, skipped};
  return first + skipped;
}
namespace std {
using ::free, ::malloc;
}
