// A tile of the product of 16-bit matrices, computed in blocks of 16 by 16 with matrix instructions.
#pragma once

#include "runtime/blas/matrix_units.cuh"
#include "runtime/blas/slabs.cuh"

namespace wavecc::blas {

// Each wave has as many rows as lanes, and 64 columns.
template <typename Element, int Side, typename Unit>
class MatrixTiling : public TileShape<Element, float, Side, 8> {
  static constexpr unsigned kLanes = Unit::kLanes;
  static constexpr unsigned kSumsPerBlock = kBlock * kBlock / kLanes;
  static constexpr unsigned kWidth = 8 * Side;
  static constexpr unsigned kRowBlocks = kLanes / kBlock;
  static constexpr unsigned kColumnBlocks = 4;
  static constexpr unsigned kSums = 64;
  static constexpr unsigned kSumsPerPass = 4;

  struct Factor {
    Quad<Element> quads[Unit::kQuadsPerFactor];
  };

 public:
  // The two spare quads in each line spread its neighbours over the banks.
  struct alignas(16) Slab {
    Quad<Element> lines[kWidth][kSlabDepth / 4 + 2];
  };

  __device__ static void put_along_depth(Slab& slab, int line, int depth, const Quad<Element>& quad) {
    slab.lines[line][depth >> 2] = quad;
  }

  __device__ static void put_across_lines(Slab& slab, int line, int depth, const Quad<Element>& quad) {
#pragma unroll
    for (int item = 0; item < 4; ++item) slab.lines[line + item][depth >> 2].items[depth & 3] = quad.items[item];
  }

  // With b on the left, neighbouring lanes get neighbouring rows, which lie together in the result.
  __device__ void add_product(const Slab& a, const Slab& b) {
    Factor rows[kRowBlocks];
#pragma unroll
    for (unsigned row = 0; row < kRowBlocks; ++row) rows[row] = factor_at(a, first_row() + row * kBlock);
#pragma unroll
    for (unsigned column = 0; column < kColumnBlocks; ++column) {
      const Factor columns = factor_at(b, first_column() + column * kBlock);
#pragma unroll
      for (unsigned row = 0; row < kRowBlocks; ++row)
        Unit::accumulate(columns.quads[0].items, rows[row].quads[0].items,
                         sums_ + (column * kRowBlocks + row) * kSumsPerBlock);
    }
  }

  // Calls write(row, column, sum) for the whole tile. A few sums at a time pass through the thread's own part of shared
  // memory, where a loop can index them, so that one copy of `write` serves them all.
  template <typename Write>
  __device__ void for_each_sum(Slab& buffer, Write write) const {
    static_assert(Side * Side * kSumsPerPass * sizeof(float) <= sizeof(Slab));
    float* const own = reinterpret_cast<float*>(&buffer) + threadIdx.x;
#pragma unroll 1
    for (unsigned first = 0; first < kSums; first += kSumsPerPass) {
#pragma unroll
      for (unsigned pass = 0; pass < kSums; pass += kSumsPerPass) {
        if (pass != first) continue;
#pragma unroll
        for (unsigned step = 0; step < kSumsPerPass; ++step) own[step * Side * Side] = sums_[pass + step];
      }
#pragma unroll 1
      for (unsigned step = 0; step < kSumsPerPass; ++step) {
        const unsigned block = (first + step) / kSumsPerBlock;
        write(first_row() + block % kRowBlocks * kBlock + lane() % kBlock,
              first_column() + block / kRowBlocks * kBlock + Unit::left_line_of(lane(), (first + step) % kSumsPerBlock),
              own[step * Side * Side]);
      }
    }
  }

 private:
  __device__ static unsigned lane() { return threadIdx.x % kLanes; }
  __device__ static unsigned first_row() { return threadIdx.x % kWidth / kLanes * kLanes; }
  __device__ static unsigned first_column() { return threadIdx.x / kWidth * kColumnBlocks * kBlock; }

  __device__ static Factor factor_at(const Slab& slab, unsigned first_line) {
    return reinterpret_cast<const Factor&>(slab.lines[first_line + lane() % kBlock][Unit::first_quad_of(lane())]);
  }

  alignas(8) float sums_[kSums] = {};
};

}  // namespace wavecc::blas
