// Copies and fills of boxes of bytes. A plain range is a box one row high.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda_runtime_api.h"
#include "runtime/core/pool.h"

namespace wavecc::core {

enum class Residence : uint8_t { Pageable, Pinned, Device };

// Where a box starts, and the bytes from one of its rows, and slices, to the next.
struct Place {
  std::byte* start = nullptr;
  size_t pitch = 0;
  size_t slice_pitch = 0;
  Residence residence = Residence::Pageable;
};

inline Place place_at(const void* start, size_t pitch = 0, size_t slice_pitch = 0) {
  return {static_cast<std::byte*>(const_cast<void*>(start)), pitch, slice_pitch};
}

// Widths are in bytes.
struct Copy {
  Place destination;
  Place source;
  cudaExtent extent = {};
  cudaMemcpyKind kind = cudaMemcpyDefault;
  Block snapshot = {};  // The source, if the runtime has taken a copy of it.
};

struct Fill {
  Place destination;
  cudaExtent extent = {};
  uint32_t value = 0;
  unsigned element_size = 1;
};

inline size_t volume(const cudaExtent& extent) { return extent.width * extent.height * extent.depth; }

// These find where the memory is, and throw unless each box lies within its allocation.
Copy make_copy(Place destination, Place source, cudaExtent extent, cudaMemcpyKind kind);
Copy make_copy(void* destination, const void* source, size_t size, cudaMemcpyKind kind);
Copy make_copy(const cudaMemcpy3DParms& parameters);
Fill make_fill(Place destination, cudaExtent extent, uint32_t value, unsigned element_size = 1);

// Frees the caller's source buffer for reuse.
void take_snapshot(Copy& copy);

// These block, and wait for no stream.
void perform(const Copy& copy);
void perform(const Fill& fill);

}  // namespace wavecc::core
