// A matrix product with few sums in each thread. That is enough for complex numbers, of which each pair takes four
// multiply-adds, and it makes a small real product finish soonest.
#include "runtime/blas/elements.cuh"

namespace wavecc::blas {

constexpr int kSide = 16;  // Threads along a tile.

template <typename T>
__device__ T multiply_add(T left, T right, T sum) {
  if constexpr (kIsComplex<T>)
    return {fma(-left.y, right.y, fma(left.x, right.x, sum.x)), fma(left.y, right.x, fma(left.x, right.y, sum.y))};
  else
    return fma(left, right, sum);
}

// A slab's share of one thread. It is fetched while the slab before is multiplied. `lines` is a or the transpose of b.
template <typename T, int kTile, int kDepth>
class Share {
 public:
  __device__ Share(const T* first, long long line_stride, long long depth_stride, int lines)
      : first_(first), line_stride_(line_stride), depth_stride_(depth_stride), lines_(lines) {}

  // No load is under a condition, so that all of them overlap.
  __device__ void fetch(int start, int end) {
#pragma unroll
    for (int item = 0; item < kItems; ++item)
      items_[item] =
          first_[min(line_of(item), lines_ - 1) * line_stride_ + min(start + depth_of(item), end - 1) * depth_stride_];
  }

  __device__ void stage(T (&slab)[kDepth][kTile + 1], int depth_left, bool is_conjugated) const {
#pragma unroll
    for (int item = 0; item < kItems; ++item)
      slab[depth_of(item)][line_of(item)] =
          depth_of(item) < depth_left ? conjugate_if(is_conjugated, items_[item]) : T(0);
  }

 private:
  static constexpr int kItems = kTile * kDepth / (kSide * kSide);

  // Neighbouring threads read neighbouring elements.
  __device__ unsigned place_of(int item) const { return item * kSide * kSide + threadIdx.x; }
  __device__ int line_of(int item) const {
    return line_stride_ == 1 ? place_of(item) % kTile : place_of(item) / kDepth;
  }
  __device__ int depth_of(int item) const {
    return line_stride_ == 1 ? place_of(item) / kTile : place_of(item) % kDepth;
  }

  const T* first_;
  long long line_stride_;
  long long depth_stride_;
  int lines_;
  T items_[kItems];
};

template <typename T, int kSums>
__global__ void __launch_bounds__(kSide* kSide) multiply_plainly(const Gemm gemm, int first_batch) {
  constexpr int kTile = kSide * kSums;
  constexpr int kDepth = kIsComplex<T> ? 8 : 32;
  __shared__ T slabs[2][kDepth][kTile + 1];
  const int batch = first_batch + blockIdx.y;
  const unsigned tiles_down = (gemm.m - 1) / kTile + 1;
  const int first_row = blockIdx.x % tiles_down * kTile, first_column = blockIdx.x / tiles_down * kTile;
  if (!meets(gemm.part, first_row, first_column, kTile)) return;
  const T alpha = value_of<T>(gemm.alpha), beta = value_of<T>(gemm.beta);
  const int down = threadIdx.x % kSide, across = threadIdx.x / kSide;

  T sums[kSums * kSums] = {};
  if (alpha != 0 && gemm.k > 0) {
    Share<T, kTile, kDepth> a(View<T>(gemm.a, batch).template address<T>(first_row, 0), gemm.a.row_stride,
                              gemm.a.column_stride, gemm.m - first_row);
    Share<T, kTile, kDepth> b(View<T>(gemm.b, batch).template address<T>(0, first_column), gemm.b.column_stride,
                              gemm.b.row_stride, gemm.n - first_column);
    a.fetch(0, gemm.k);
    b.fetch(0, gemm.k);
    for (int left = gemm.k; left > 0; left -= kDepth) {
      a.stage(slabs[0], left, gemm.a.is_conjugated);
      b.stage(slabs[1], left, gemm.b.is_conjugated);
      __syncthreads();
      if (left > kDepth) {
        a.fetch(gemm.k - left + kDepth, gemm.k);
        b.fetch(gemm.k - left + kDepth, gemm.k);
      }
#pragma unroll 4
      for (int depth = 0; depth < min(kDepth, left); ++depth) {
#pragma unroll
        for (int index = 0; index < kSums * kSums; ++index)
          sums[index] = multiply_add(slabs[0][depth][index % kSums * kSide + down],
                                     slabs[1][depth][index / kSums * kSide + across], sums[index]);
      }
      __syncthreads();
    }
  }

  // All of c is read before any of d is written, since they may be one.
  const View<T> c(gemm.c, batch), d(gemm.d, batch);
  const auto for_each_sum = [&](const auto& body) {
#pragma unroll
    for (int index = 0; index < kSums * kSums; ++index) {
      const int row = first_row + index % kSums * kSide + down, column = first_column + index / kSums * kSide + across;
      if (row < gemm.m && column < gemm.n && holds(gemm.part, row, column)) body(row, column, index);
    }
  };
  T old[kSums * kSums] = {};
  if (beta != 0)
    for_each_sum([&](int row, int column, int index) { old[index] = *c.template address<T>(row, column); });
  for_each_sum([&](int row, int column, int index) {
    d.set(row, column, alpha * sums[index] + beta * conjugate_if(gemm.c.is_conjugated, old[index]));
  });
}

template <typename T, int kSums>
cudaError_t launch_tiles(const Gemm& gemm, cudaStream_t stream) {
  const unsigned long long tiles = 1ull * blocks_for(gemm.m, kSide * kSums) * blocks_for(gemm.n, kSide * kSums);
  if (tiles > UINT_MAX) return cudaErrorInvalidConfiguration;
  return launch_batches(multiply_plainly<T, kSums>, tiles, kSide * kSide, stream, gemm);
}

cudaError_t launch_plain(const Gemm& gemm, cudaStream_t stream) {
  // Doubles are slow enough to hide the loads of a smaller tile.
  if (gemm.a.type == CUDA_C_64F) return launch_tiles<Complex<double>, 2>(gemm, stream);
  if (gemm.a.type == CUDA_R_64F) return launch_tiles<double, 2>(gemm, stream);
  if (gemm.a.type == CUDA_R_32F) return launch_tiles<float, 2>(gemm, stream);
  return launch_tiles<Complex<float>, 4>(gemm, stream);
}

}  // namespace wavecc::blas
