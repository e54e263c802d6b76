#include "runtime/cufft/distribution.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <iterator>

#include "runtime/numerics/failure.h"

namespace wavecc::fft {
namespace {

int log2_of(long long power) { return std::countr_zero(static_cast<unsigned long long>(power)); }

// As recorded from cuFFT 12.
int second_factor_shift(int length_shift) {
  constexpr int kFirstIrregular = 19;
  constexpr int kIrregular[] = {7, 8, 9, 9, 9, 8, 9, 9, 9, 9, 9, 9};
  if (length_shift < kFirstIrregular) return (length_shift + 2) / 3;
  assert(length_shift - kFirstIrregular < std::ssize(kIrregular));
  return kIrregular[length_shift - kFirstIrregular];
}

}  // namespace

size_t Distribution::bytes_on(size_t holder) const {
  size_t bytes = 0;
  for (const Tile& tile : tiles)
    if (tile.holder == holder) bytes += tile.rows * tile.width;
  return bytes;
}

Distribution by_rows(size_t rows, size_t row_bytes, size_t holders) {
  Distribution result = {row_bytes, {}};
  for (size_t holder = 0, first = 0; holder < holders; first += share_of(rows, holders, holder++))
    result.tiles.push_back({holder, 0, first, share_of(rows, holders, holder), 0, row_bytes});
  return result;
}

Distribution by_columns(size_t rows, size_t columns, size_t column_bytes, size_t holders, size_t tiles_each) {
  Distribution result = {columns * column_bytes, {}};
  size_t first = 0;
  for (size_t holder = 0; holder < holders; ++holder) {
    assert(share_of(columns, holders, holder) % tiles_each == 0);
    const size_t width = share_of(columns, holders, holder) / tiles_each * column_bytes;
    for (size_t tile = 0; tile < tiles_each; ++tile, first += width)
      result.tiles.push_back({holder, tile * rows * width, 0, rows, first, width});
  }
  return result;
}

void copy_between(const Dealt& destination, const Dealt& source) {
  assert(destination.distribution.row_bytes == source.distribution.row_bytes);
  for (const Tile& to : destination.distribution.tiles) {
    for (const Tile& from : source.distribution.tiles) {
      const size_t top = std::max(to.first_row, from.first_row);
      const size_t bottom = std::min(to.first_row + to.rows, from.first_row + from.rows);
      const size_t left = std::max(to.first_column, from.first_column);
      const size_t right = std::min(to.first_column + to.width, from.first_column + from.width);
      if (top >= bottom || left >= right) continue;
      const auto corner_in = [&](const Dealt& array, const Tile& tile) {
        return static_cast<char*>(array.memory[tile.holder]) + tile.offset + (top - tile.first_row) * tile.width +
               (left - tile.first_column);
      };
      char* const target = corner_in(destination, to);
      const char* const origin = corner_in(source, from);
      // Whole rows may be longer than a pitch can be.
      numerics::check(
          to.width == from.width && to.first_column == from.first_column
              ? cudaMemcpy(target, origin, (bottom - top) * to.width, cudaMemcpyDefault)
              : cudaMemcpy2D(target, to.width, origin, from.width, right - left, bottom - top, cudaMemcpyDefault));
    }
  }
}

cufftXt1dFactors factors_of(long long length, long long holders) {
  constexpr long long kStringsEach = 4;
  const long long second = 1LL << second_factor_shift(log2_of(length));
  const long long first = length / second;
  const long long strings = second >= kStringsEach * holders ? kStringsEach * holders : holders;
  const long long string = length / strings;
  const long long substring = first / strings;
  return {length,         strings,        string,    substring,  first,           second,
          string - 1,     substring - 1,  first - 1, second - 1, log2_of(string), log2_of(substring),
          log2_of(first), log2_of(second)};
}

}  // namespace wavecc::fft
