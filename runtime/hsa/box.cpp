// Copies a box with the CPU.
#include "runtime/hsa/box.h"

#include <cstring>

namespace wavecc::hsa {

void copy_on_host(const BoxCopy& copy) {
  for_each_part(copy.extent, {copy.extent.width, 1, 1}, [&](size_t x, size_t y, size_t z, const Extent& row) {
    std::memmove(copy.destination.at(x, y, z).start, copy.source.at(x, y, z).start, row.width);
  });
}

}  // namespace wavecc::hsa
