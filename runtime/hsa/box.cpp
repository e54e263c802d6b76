// Copies a box with the CPU.
#include "runtime/hsa/box.h"

#include <array>
#include <bit>
#include <cstring>

namespace wavecc::hsa {

void copy_on_host(const BoxCopy& copy) {
  for_each_part(copy.extent, {copy.extent.width, 1, 1}, [&](size_t x, size_t y, size_t z, const Extent& row) {
    std::memmove(copy.destination.at(x, y, z).start, copy.source.at(x, y, z).start, row.width);
  });
}

void fill_on_host(const BoxFill& fill) {
  const auto pattern = std::bit_cast<std::array<std::byte, sizeof fill.pattern>>(fill.pattern);
  for_each_part(fill.extent, {fill.extent.width, 1, 1}, [&](size_t x, size_t y, size_t z, const Extent& row) {
    std::byte* start = fill.destination.at(x, y, z).start;
    for (size_t index = 0; index < row.width; ++index) start[index] = pattern[index % pattern.size()];
  });
}

}  // namespace wavecc::hsa
