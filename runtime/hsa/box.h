// Boxes of bytes to copy or fill. A plain range is a box one row high.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wavecc::hsa {

class Device;

enum class Residence : uint8_t {
  Pageable,
  Withheld,  // Its copies take their turn in a stream, like those of pinned memory, but no GPU can reach it.
  Pinned,
  Device,
};

// Where a box starts, and the bytes from one of its rows, and slices, to the next.
struct Place {
  std::byte* start = nullptr;
  size_t pitch = 0;
  size_t slice_pitch = 0;
  Residence residence = Residence::Pageable;
  Device* device = nullptr;      // Whose memory it is, for Residence::Device.
  uintptr_t alias_distance = 0;  // Pinned memory may have another address on the GPUs.

  std::byte* gpu_start() const {
    return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(start) + alias_distance);
  }
  // The same box from byte x of row y of slice z.
  Place at(size_t x, size_t y, size_t z) const {
    Place part = *this;
    part.start += x + y * pitch + z * slice_pitch;
    return part;
  }
};

struct Extent {
  size_t width = 0;  // In bytes.
  size_t height = 1;
  size_t depth = 1;

  size_t volume() const { return width * height * depth; }
};

struct BoxCopy {
  Place destination;
  Place source;
  Extent extent;
};

struct BoxFill {
  Place destination;
  Extent extent;
  uint32_t pattern = 0;  // Repeats from the start of each row, low byte first.
};

// Calls `action(x, y, z, extent)` for the parts of `whole` that are at most `most` along each axis.
template <typename Action>
void for_each_part(const Extent& whole, const Extent& most, const Action& action) {
  const auto rest = [](size_t size, size_t from, size_t limit) { return size - from < limit ? size - from : limit; };
  for (size_t z = 0; z < whole.depth; z += most.depth)
    for (size_t y = 0; y < whole.height; y += most.height)
      for (size_t x = 0; x < whole.width; x += most.width)
        action(x, y, z,
               Extent{rest(whole.width, x, most.width), rest(whole.height, y, most.height),
                      rest(whole.depth, z, most.depth)});
}

// The places must be in host memory.
void copy_on_host(const BoxCopy& copy);
void fill_on_host(const BoxFill& fill);

}  // namespace wavecc::hsa
