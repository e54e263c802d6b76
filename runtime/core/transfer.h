// Copies and fills of boxes of bytes. A plain range is a box one row high.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda_runtime_api.h"
#include "runtime/core/pool.h"
#include "runtime/hsa/box.h"

namespace wavecc::core {

class Gpu;

using hsa::Place;
using hsa::Residence;

inline Place place_at(const void* start, size_t pitch = 0, size_t slice_pitch = 0) {
  return {static_cast<std::byte*>(const_cast<void*>(start)), pitch, slice_pitch};
}

// Widths are in bytes.
struct Copy {
  Place destination;
  Place source;
  cudaExtent extent = {};
  cudaMemcpyKind kind = cudaMemcpyDefault;
  Block staged = {};  // The source or the destination, if that is memory of the runtime's own.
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

// The same work with rows and slices joined where they follow one another.
hsa::BoxCopy box_of(const Copy& copy);
hsa::BoxFill box_of(const Fill& fill);

// Whether the GPU's kernels and engines can reach the place.
bool reaches(Gpu& gpu, const Place& place);

// Puts packed, pinned memory of the GPU's staging pool where `place` of the copy is, and gives the place that was
// there.
Place stage(Gpu& gpu, Copy& copy, Place Copy::* place);

// These block, wait for no stream, and throw the error of a GPU that has faulted.
void perform(const Copy& copy);
void perform(const Fill& fill);

}  // namespace wavecc::core
