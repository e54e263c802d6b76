// provides: __cuda_syscall_aligned_malloc __nv_aligned_device_malloc __wavecc_aligned_malloc free malloc
// malloc and new. Blocks are cut from the heap in sizes that come four to an octave, and a freed block waits on the
// list for its size. Neither takes a lock. When both fail, one thread at a time splits a larger free block, or else
// merges the free blocks that are neighbours. The code objects of a process share one heap, so its layout is fixed.
struct __wavecc_heap {
  static constexpr unsigned kSizeCount = 128;
  // The size of a header that stands before an aligned address, and whose `next_free` leads back to the real one.
  static constexpr unsigned kInsideBlock = kSizeCount;
  static constexpr unsigned kFirstUnit = 65;
  static constexpr unsigned kBatchUnits = 4096;
  // Space is counted in these, which are also the headers of blocks.
  struct alignas(16) Unit {
    unsigned size_index;
    unsigned next_free;
    unsigned long long mark;  // Set only while a merge holds the block; size_index then counts units, the header's too.
  };

  unsigned long long units_cut;
  // The first free block of each size, under a count of changes that tells a list from one that has come back to it.
  unsigned long long free_lists[kSizeCount];
  unsigned lock;
  // One more than a size index for which a merge found no room, if nothing has been freed since it began; or 0.
  unsigned hopeless;
  static constexpr unsigned kMerging = ~0u;

  __device__ Unit* unit(unsigned long index) { return (Unit*)this + index; }

  __device__ static unsigned long units_of(unsigned size_index) {
    return size_index < 4 ? size_index + 1 : (5ul + size_index % 4) << (size_index / 4 - 1) % 64;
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
    const unsigned long first = kFirstUnit, units = 1 + units_of(size_index);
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

  // Frees a stretch as a few blocks of the usual sizes. One unit alone cannot be a block, so none is left over.
  __device__ void release_stretch(unsigned first, unsigned units) {
    while (units != 0) {
      unsigned size_index = size_index_for(units - 1);
      while (1 + units_of(size_index) > units || 2 + units_of(size_index) == units) --size_index;
      atomicExch(&unit(first)->size_index, size_index);
      release(unit(first));
      first += 1 + units_of(size_index), units -= 1 + units_of(size_index);
    }
  }

  __device__ Unit* take(unsigned wanted, unsigned long capacity) {
    Unit* block = reuse(wanted);
    return block != nullptr ? block : cut(wanted, capacity);
  }

  __device__ Unit* take_or_split(unsigned wanted, unsigned long capacity) {
    if (Unit* block = take(wanted, capacity)) return block;
    for (unsigned size_index = wanted + 1; size_index < kSizeCount; ++size_index) {
      Unit* block = reuse(size_index);
      if (block == nullptr) continue;
      const unsigned piece = 1 + units_of(wanted);
      unsigned spare = units_of(size_index) - units_of(wanted), rest = block - unit(0) + piece;
      if (spare < 2) return block;
      atomicExch(&block->size_index, wanted);
      // Other threads are likely to want the same, and will then find it without the lock.
      for (unsigned made = 0; made + piece <= kBatchUnits && spare >= piece + 2; made += piece) {
        atomicExch(&unit(rest)->size_index, wanted);
        release(unit(rest));
        rest += piece, spare -= piece;
      }
      release_stretch(rest, spare);
      return block;
    }
    return nullptr;
  }

  // The place after a free block may be a header that is still to be written, so a mark must be unlike any data.
  __device__ static unsigned long long mark_of(unsigned index) { return (index + 1ull) * 0x9e3779b97f4a7c15; }
  __device__ volatile Unit& header(unsigned index) { return *unit(index); }

  // Empties the lists into one chain of marked blocks.
  __device__ unsigned gather() {
    unsigned chain = 0;
    for (unsigned size_index = 0; size_index < kSizeCount; ++size_index) {
      unsigned long long list = __wavecc_atomic_load(&free_lists[size_index]), assumed = 0;
      while ((unsigned)list != 0 && list != assumed) {
        assumed = list;
        list = atomicCAS(&free_lists[size_index], assumed, with_first(list, 0));
      }
      __threadfence();
      for (unsigned block = (unsigned)list, next; block != 0; chain = block, block = next) {
        next = header(block).next_free;
        header(block).next_free = chain;
        header(block).size_index = 1 + units_of(size_index);
        header(block).mark = mark_of(block);
      }
    }
    return chain;
  }

  __device__ void merge(unsigned long capacity) {
    const unsigned chain = gather();
    for (unsigned block = chain; block != 0; block = header(block).next_free) {
      if (header(block).mark != mark_of(block)) continue;
      unsigned end = block + header(block).size_index;
      for (; end < capacity && header(end).mark == mark_of(end); end += header(end).size_index) header(end).mark = 0;
      header(block).size_index = end - block;
    }
    // Freeing a stretch overwrites the headers inside it, so those leave the chain first.
    unsigned stretches = 0;
    for (unsigned block = chain, next; block != 0; block = next) {
      next = header(block).next_free;
      if (header(block).mark != mark_of(block)) continue;
      header(block).mark = 0;
      header(block).next_free = stretches;
      stretches = block;
    }
    for (unsigned block = stretches, next; block != 0; block = next) {
      next = header(block).next_free;
      const unsigned long long start = block - kFirstUnit, end = start + header(block).size_index;
      __threadfence();
      if (atomicCAS(&units_cut, end, start) != end) release_stretch(block, end - start);
    }
  }

  __device__ bool is_hopeless(unsigned wanted) {
    const unsigned known = __wavecc_atomic_load(&hopeless);
    return known != 0 && known != kMerging && wanted >= known - 1;
  }

  // With the lock held.
  __device__ Unit* search(unsigned wanted, unsigned long capacity) {
#pragma unroll 1
    for (bool has_merged = false;; has_merged = true) {
      if (Unit* block = take_or_split(wanted, capacity)) return block;
      if (has_merged) break;
      atomicExch(&hopeless, kMerging);
      __threadfence();
      merge(capacity);
    }
    atomicCAS(&hopeless, kMerging, wanted + 1);
    return nullptr;
  }
};
static_assert(sizeof(__wavecc_heap) == __wavecc_heap::kFirstUnit * sizeof(__wavecc_heap::Unit), "the layout is fixed");

// The lock is taken and released within one trip, so it is never held by a lane that is standing still.
__device__ __noinline__ inline __wavecc_heap::Unit* __wavecc_search_heap(__wavecc_heap* heap, unsigned wanted,
                                                                         unsigned long capacity) {
  __wavecc_keep_step();
  __wavecc_heap::Unit* block = nullptr;
  for (bool is_done = false; !is_done && !heap->is_hopeless(wanted); __nanosleep(64)) {
    if (__wavecc_atomic_load(&heap->lock) != 0) continue;
    block = heap->take(wanted, capacity);
    is_done = block != nullptr;
    if (is_done || atomicCAS(&heap->lock, 0u, 1u) != 0) continue;
    __threadfence();
    block = heap->search(wanted, capacity);
    __threadfence();
    atomicExch(&heap->lock, 0u);
    is_done = true;
  }
  return block;
}

__device__ __noinline__ inline void* malloc(unsigned long bytes) {
  __wavecc_keep_step();
  if (__wavecc_services == nullptr) return nullptr;
  const unsigned long capacity = min(__wavecc_services->heap_bytes / 16, 0xffffffffull);
  if (bytes / 16 >= capacity || capacity * 16 < sizeof(__wavecc_heap)) return nullptr;
  __wavecc_heap* heap = (__wavecc_heap*)__wavecc_services->heap;
  const unsigned wanted = __wavecc_heap::size_index_for(max((unsigned)((bytes + 15) / 16), 1u));
  __wavecc_heap::Unit* block = heap->take(wanted, capacity);
  if (block == nullptr) block = __wavecc_search_heap(heap, wanted, capacity);
  __threadfence();
  return block == nullptr ? nullptr : block + 1;
}

__device__ __noinline__ inline void free(void* address) {
  __wavecc_keep_step();
  if (address == nullptr) return;
  __wavecc_heap::Unit* block = (__wavecc_heap::Unit*)address - 1;
  if (block->size_index == __wavecc_heap::kInsideBlock) block -= block->next_free;
  __wavecc_heap* heap = (__wavecc_heap*)__wavecc_services->heap;
  heap->release(block);
  __threadfence();
  if (__wavecc_atomic_load(&heap->hopeless) != 0) atomicExch(&heap->hopeless, 0u);
}

__device__ inline void* __wavecc_aligned_malloc(unsigned long bytes, unsigned long alignment) {
  if (bytes + alignment < bytes) return nullptr;
  __wavecc_heap::Unit* first = (__wavecc_heap::Unit*)malloc(bytes + alignment);
  const unsigned skipped = (-(unsigned long)first & (alignment - 1)) / sizeof *first;
  if (skipped != 0) first[skipped - 1] = {__wavecc_heap::kInsideBlock, skipped, 0};
  return first + skipped;
}

__device__ inline void* __nv_aligned_device_malloc(unsigned long bytes, unsigned long alignment) {
  return __wavecc_aligned_malloc(bytes, alignment);
}
// CUDA's own name for it, which libraries declare for themselves.
extern "C" __device__ inline void* __cuda_syscall_aligned_malloc(unsigned long bytes, unsigned long alignment) {
  return __wavecc_aligned_malloc(bytes, alignment);
}

namespace std {
using ::free, ::malloc;
}
