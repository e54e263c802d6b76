// Where the elements of an array lie when it is dealt out to several GPUs, and copies from one such order to another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cufftXt.h"

namespace wavecc::fft {

// The array is seen as rows of equal length. A tile is a rectangle of that, which one GPU holds packed. All is in bytes
// but the rows.
struct Tile {
  size_t holder;
  size_t offset;  // in the holder's memory
  size_t first_row;
  size_t rows;
  size_t first_column;
  size_t width;
};

struct Distribution {
  size_t row_bytes = 0;
  std::vector<Tile> tiles;

  size_t bytes_on(size_t holder) const;
};

// The number of the `count` things that one of `holders` gets. The first ones get what is left over.
constexpr size_t share_of(size_t count, size_t holders, size_t holder) {
  return count / holders + (holder < count % holders ? 1 : 0);
}

// Each holder has whole rows.
Distribution by_rows(size_t rows, size_t row_bytes, size_t holders);
// Each has the same columns of every row, in `tiles_each` tiles one after another.
Distribution by_columns(size_t rows, size_t columns, size_t column_bytes, size_t holders, size_t tiles_each);

// An array, in the memory of the host or of any GPUs.
struct Dealt {
  Distribution distribution;
  std::vector<void*> memory;  // by holder
};

// Both must have rows of the same length. The copies are only started.
void copy_between(const Dealt& destination, const Dealt& source);

// How NVIDIA's library cuts one transform whose length is a power of two.
cufftXt1dFactors factors_of(long long length, long long holders);

}  // namespace wavecc::fft
