// provides: dim3
// The extent of a grid or a block. The host's vector_types.h reads this file too.
#include "../qualifiers.h"

struct dim3 {
  unsigned x, y, z;

  __WAVECC_SHARED constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  __WAVECC_SHARED constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  __WAVECC_SHARED constexpr operator uint3() const { return uint3{x, y, z}; }
};
