// Triangular solves. The matrix is halved until it fits a warp, so nearly all the work is in matrix products (Elmroth,
// Gustavson, Jonsson and Kagstrom, "Recursive blocked algorithms and hybrid data structures", 2004).
#include "runtime/blas/dense.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

constexpr int kWarps = kBlock / kWarpLanes;

// A warp takes a column of b, with a row in each lane.
template <typename T>
__global__ void __launch_bounds__(kBlock)
    substitute(const Dense<T> a, Part part, Diagonal diagonal, const Dense<T> b, Scalar factor) {
  __shared__ T triangle[kWarpLanes][kWarpLanes];
  const int row = threadIdx.x % kWarpLanes, warp = threadIdx.x / kWarpLanes, warps = blockDim.x / kWarpLanes;
  const T alpha = value_of<T>(factor);
  const Slice<T> right = b[blockIdx.x];
  for (int column = warp; column < a.rows && alpha != 0; column += warps) {
    const bool is_stored = row < a.rows && holds(part, row, column) && (row != column || diagonal == Diagonal::Stored);
    triangle[column][row] = is_stored ? a[blockIdx.x].get(row, column) : T(1);
  }
  __syncthreads();
  for (int column = blockIdx.y * warps + warp; column < b.columns; column += gridDim.y * warps) {
    T x = row < a.rows && alpha != 0 ? alpha * right.get(row, column) : T(0);
    for (int step = 0; step < a.rows && alpha != 0; ++step) {
      const int known = part == Part::Lower ? step : a.rows - 1 - step;
      const T element = triangle[known][row];
      if (diagonal == Diagonal::Stored && row == known) x = x / element;
      const T solved = from_lane(x, known);
      if (row != known && holds(part, row, known)) x -= element * solved;
    }
    if (row < a.rows) right.set(row, column, x);
  }
}

template <typename T>
void solve_triangular(const Dense<T>& a, Part part, Diagonal diagonal, const Dense<T>& b, cudaStream_t stream,
                      Scalar alpha) {
  if (b.is_empty()) return;
  if (a.rows <= kWarpLanes) {
    constexpr long long kColumnsOfWarp = 2;
    const dim3 grid(b.batch_count, std::min<long long>(divide_up(b.columns, kWarps * kColumnsOfWarp), kMaxGridHeight));
    return run(substitute<T>, grid, std::min(b.columns, kWarps) * kWarpLanes, stream, a, part, diagonal, b, alpha);
  }
  const int half = divide_up(a.rows / 2, kWarpLanes) * kWarpLanes, rest = a.rows - half;
  const int first = part == Part::Lower ? 0 : rest, second = part == Part::Lower ? half : 0;
  const Dense<T> solved = b.row_range(first, half), unsolved = b.row_range(second, rest);
  solve_triangular(a.block(first, first, half, half), part, diagonal, solved, stream, alpha);
  const bool is_zero = alpha.on_device == nullptr && alpha.value == 0 && alpha.imaginary == 0;
  multiply(is_zero ? kZero : kMinusOne, a.block(second, first, rest, half), solved, alpha, unsolved, stream);
  solve_triangular(a.block(second, second, rest, rest), part, diagonal, unsolved, stream, is_zero ? kZero : kOne);
}

#define INSTANTIATE(T) \
  template void solve_triangular(const Dense<T>&, Part, Diagonal, const Dense<T>&, cudaStream_t, Scalar);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
