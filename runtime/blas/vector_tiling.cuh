// A tile of the matrix product, computed with ordinary multiply-adds on a square of sums in each thread's registers.
#pragma once

#include "runtime/blas/slabs.cuh"

namespace wavecc::blas {

template <typename Element, typename Real, int Side, int Quads>
class VectorTiling : public TileShape<Element, Real, Side, 4 * Quads> {
  static constexpr int kSums = 4 * Quads;
  static constexpr int kWidth = Side * kSums;

 public:
  // The spare quad in each line spreads the stores of a transposed slab over the banks.
  using Slab = Quad<Real>[kSlabDepth][kWidth / 4 + 1];

  __device__ static void put_along_depth(Slab& slab, int line, int depth, const Quad<Element>& quad) {
#pragma unroll
    for (int item = 0; item < 4; ++item)
      slab[depth + item][line >> 2].items[line & 3] = static_cast<Real>(quad.items[item]);
  }

  __device__ static void put_across_lines(Slab& slab, int line, int depth, const Quad<Element>& quad) {
    Quad<Real> converted;
#pragma unroll
    for (int item = 0; item < 4; ++item) converted.items[item] = static_cast<Real>(quad.items[item]);
    slab[depth][line >> 2] = converted;
  }

  // A thread's quads lie a whole row of threads apart, so that neighbouring threads read neighbouring quads.
  __device__ void add_product(const Slab& a, const Slab& b) {
#pragma unroll
    for (int depth = 0; depth < kSlabDepth; ++depth) {
      Quad<Real> rows[Quads];
      Quad<Real> columns[Quads];
#pragma unroll
      for (int quad = 0; quad < Quads; ++quad) {
        rows[quad] = a[depth][quad * Side + threadIdx.x % Side];
        columns[quad] = b[depth][quad * Side + threadIdx.x / Side];
      }
#pragma unroll
      for (int column = 0; column < kSums; ++column) {
#pragma unroll
        for (int row = 0; row < kSums; ++row)
          sums_[column][row] += rows[row / 4].items[row % 4] * columns[column / 4].items[column % 4];
      }
    }
  }

  // Calls write(row, column, sum) for the whole tile. The sums pass through shared memory, a column from each thread at
  // a time. That makes the stores contiguous, and lets one copy of `write` serve them all.
  template <typename Write>
  __device__ void for_each_sum(Slab& buffer, Write write) const {
    static_assert(Side <= kSlabDepth && Side * Side % kWidth == 0, "a column of each thread must fit in a slab");
    const unsigned row = threadIdx.x % kWidth;
#pragma unroll 1
    for (int pass = 0; pass < kSums; ++pass) {
#pragma unroll
      for (int column = 0; column < kSums; ++column) {
        if (column != pass) continue;
#pragma unroll
        for (int sum = 0; sum < kSums; ++sum)
          buffer[threadIdx.x / Side][sum / 4 * Side + threadIdx.x % Side].items[sum % 4] = sums_[column][sum];
      }
      __syncthreads();
#pragma unroll 1
      for (unsigned step = 0; step < kSums; ++step) {
        const unsigned owner = step * (Side * Side / kWidth) + threadIdx.x / kWidth;
        write(row, 4 * (pass / 4 * Side + owner) + pass % 4, buffer[owner][row / 4].items[row % 4]);
      }
      __syncthreads();
    }
  }

  // tile = alpha sums + beta tile, straight from the registers, for a whole tile whose columns are aligned quads. A few
  // columns are read before any is written, so that the loads overlap.
  __device__ void update(Real* tile, long long column_stride, Real alpha, Real beta) const {
    Real* const own = tile + 4 * (threadIdx.x % Side + threadIdx.x / Side * column_stride);
    const auto quad_at = [&](int column, int quad) -> Quad<Real>& {
      return reinterpret_cast<Quad<Real>*>(own + (column / 4 * 4 * Side + column % 4) * column_stride)[quad * Side];
    };
#pragma unroll
    for (int first = 0; first < kSums; first += 4) {
      Quad<Real> old[4 * Quads] = {};
      if (beta != 0) {
#pragma unroll
        for (int index = 0; index < 4 * Quads; ++index) old[index] = quad_at(first + index / Quads, index % Quads);
      }
#pragma unroll
      for (int index = 0; index < 4 * Quads; ++index) {
        const int column = first + index / Quads, quad = index % Quads;
        Quad<Real> result;
#pragma unroll
        for (int item = 0; item < 4; ++item) {
          const Real product = alpha * sums_[column][4 * quad + item];
          result.items[item] = beta != 0 ? product + beta * old[index].items[item] : product;
        }
        quad_at(column, quad) = result;
      }
    }
  }

 private:
  Real sums_[kSums][kSums] = {};
};

}  // namespace wavecc::blas
