// The product of complex matrices. Each pair of elements takes four multiply-adds, so a plain tiling keeps them busy.
#include "runtime/blas/elements.cuh"

namespace wavecc::blas {

constexpr int kSide = 16;  // Threads along a tile.
constexpr int kDepth = 8;

template <typename T, int kSums>
__global__ void __launch_bounds__(kSide* kSide) multiply_complex(const Gemm gemm, int first_batch) {
  constexpr int kTile = kSide * kSums;
  __shared__ T slabs[2][kDepth][kTile + 1];
  const int batch = first_batch + blockIdx.y;
  const unsigned tiles_down = (gemm.m - 1) / kTile + 1;
  const int first_row = blockIdx.x % tiles_down * kTile, first_column = blockIdx.x / tiles_down * kTile;
  if (!meets(gemm.part, first_row, first_column, kTile)) return;
  const T alpha = value_of<T>(gemm.alpha), beta = value_of<T>(gemm.beta);
  const int down = threadIdx.x % kSide, across = threadIdx.x / kSide;

  T sums[kSums][kSums] = {};
  for (int start = 0; alpha != 0 && start < gemm.k; start += kDepth) {
    const View<T> a(gemm.a, batch), b(gemm.b, batch);
    for (unsigned item = threadIdx.x; item < kTile * kDepth; item += kSide * kSide) {
      // Neighbouring threads read neighbouring elements.
      int line = gemm.a.row_stride == 1 ? item % kTile : item / kDepth;
      int depth = gemm.a.row_stride == 1 ? item / kTile : item % kDepth;
      slabs[0][depth][line] = first_row + line < gemm.m && start + depth < gemm.k ? a.get(first_row + line, start + depth) : T(0);
      line = gemm.b.row_stride == 1 ? item / kDepth : item % kTile;
      depth = gemm.b.row_stride == 1 ? item % kDepth : item / kTile;
      slabs[1][depth][line] =
          first_column + line < gemm.n && start + depth < gemm.k ? b.get(start + depth, first_column + line) : T(0);
    }
    __syncthreads();
#pragma unroll 2
    for (int depth = 0; depth < kDepth; ++depth) {
#pragma unroll
      for (int index = 0; index < kSums * kSums; ++index) {
        const T left = slabs[0][depth][index % kSums * kSide + down], right = slabs[1][depth][index / kSums * kSide + across];
        T& sum = sums[index / kSums][index % kSums];
        sum = {fma(-left.y, right.y, fma(left.x, right.x, sum.x)), fma(left.y, right.x, fma(left.x, right.y, sum.y))};
      }
    }
    __syncthreads();
  }

  const View<T> c(gemm.c, batch), d(gemm.d, batch);
#pragma unroll
  for (int index = 0; index < kSums * kSums; ++index) {
    const int row = first_row + index % kSums * kSide + down, column = first_column + index / kSums * kSide + across;
    if (row >= gemm.m || column >= gemm.n || !holds(gemm.part, row, column)) continue;
    const T product = alpha * sums[index / kSums][index % kSums];
    d.set(row, column, beta == 0 ? product : product + beta * c.get(row, column));
  }
}

template <typename T, int kSums>
cudaError_t launch_tiles(const Gemm& gemm, cudaStream_t stream) {
  const unsigned long long tiles = 1ull * blocks_for(gemm.m, kSide * kSums) * blocks_for(gemm.n, kSide * kSums);
  if (tiles > UINT_MAX) return cudaErrorInvalidConfiguration;
  return launch_batches(multiply_complex<T, kSums>, tiles, kSide * kSide, stream, gemm);
}

cudaError_t launch_complex(const Gemm& gemm, cudaStream_t stream) {
  // Doubles are slow enough to hide the loads of a smaller tile.
  if (gemm.a.type == CUDA_C_64F) return launch_tiles<Complex<double>, 2>(gemm, stream);
  return launch_tiles<Complex<float>, 4>(gemm, stream);
}

}  // namespace wavecc::blas
