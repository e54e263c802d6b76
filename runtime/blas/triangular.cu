// Triangular solves. The matrix is halved until it fits a block, so nearly all the work is in matrix products (Elmroth,
// Gustavson, Jonsson and Kagstrom, "Recursive blocked algorithms and hybrid data structures", 2004).
#include "runtime/blas/dense.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

template <typename T>
constexpr int kMaxRows = kIsComplex<T> ? kBlock / 2 : kBlock;
template <typename T>
constexpr int kColumnsOfBlock = 32 / sizeof(T);
constexpr int kStage = 8;  // Rows that are solved together.

// Replaces a column of a stage's rows by its solution. `blocks` has each row's part of the stage's triangle.
template <typename T>
__device__ void solve_stage(const T (*blocks)[kStage], Diagonal diagonal, T (*rows)[kColumnsOfBlock<T>], int column) {
  T x[kStage];
#pragma unroll
  for (int step = 0; step < kStage; ++step) x[step] = rows[step][column];
  const auto substitute = [&](const auto& divide) {
#pragma unroll
    for (int step = 0; step < kStage; ++step) {
#pragma unroll
      for (int known = 0; known < step; ++known) x[step] -= blocks[step][known] * x[known];
      x[step] = divide(x[step], blocks[step][step]);
    }
  };
  if (diagonal == Diagonal::Unit)
    substitute([](T rest, T) { return rest; });
  else
    substitute([](T rest, T pivot) { return rest / pivot; });
#pragma unroll
  for (int step = 0; step < kStage; ++step) rows[step][column] = x[step];
}

// For a lower triangle. A thread holds a row of a few columns of b. In each stage one warp solves for some more rows,
// and then the rows below subtract their multiples. Their part of a is loaded while they wait.
template <typename T>
__global__ void __launch_bounds__(kMaxRows<T>)
    substitute(const Dense<T> a, Diagonal diagonal, const Dense<T> b, Scalar factor) {
  constexpr int kColumns = kColumnsOfBlock<T>;
  __shared__ alignas(16) T solution[kMaxRows<T>][kColumns];
  __shared__ alignas(16) T blocks[kMaxRows<T>][kStage];
  const unsigned row = threadIdx.x, own_stage = row / kStage * kStage, first = blockIdx.y * kColumns;
  const int count = min(kColumns, b.columns - static_cast<int>(first));
  const T alpha = value_of<T>(factor);
  const Slice<T> triangle = a[blockIdx.x], right = b[blockIdx.x];
  const int order = alpha == 0 ? 0 : a.rows;
  const T* const own_a = &triangle.stored(row, 0);
  T* const own_b = &right.stored(row, first);
  T x[kColumns] = {}, factors[kStage] = {};
  const int stored = row - own_stage + (diagonal == Diagonal::Stored);
  if (row < order) load_columns(x, own_b, right.column_stride, count);
  if (row < order && stored > 0)
    load_columns(factors, own_a + own_stage * triangle.column_stride, triangle.column_stride, stored);
#pragma unroll
  for (T& item : x) item = row < order ? alpha * conjugate_if(right.is_conjugated, item) : T(0);
#pragma unroll
  for (int step = 0; step < kStage; ++step) blocks[row][step] = conjugate_if(triangle.is_conjugated, factors[step]);

  for (unsigned start = 0; start < order; start += kStage) {
    const bool is_below = own_stage > start && row < order;
    if (is_below) load_columns(factors, own_a + start * triangle.column_stride, triangle.column_stride, kStage);
    if (row / kWarpLanes == start / kWarpLanes) {
      if (own_stage == start) {
#pragma unroll
        for (int item = 0; item < kColumns; ++item) solution[row][item] = x[item];
      }
      __syncwarp();
      if (row % kWarpLanes < kColumns) solve_stage(blocks + start, diagonal, solution + start, row % kWarpLanes);
    }
    __syncthreads();
    if (!is_below) continue;
#pragma unroll
    for (int step = 0; step < kStage; ++step) {
      const T multiple = -conjugate_if(triangle.is_conjugated, factors[step]);
#pragma unroll
      for (int item = 0; item < kColumns; ++item) x[item] += multiple * solution[start + step][item];
    }
  }
#pragma unroll 1
  for (int item = 0; item < count && row < a.rows; ++item)
    right.set(row, first + item, order == 0 ? T(0) : solution[row][item]);
}

// With its rows and its columns in the opposite order, an upper triangle is a lower one.
template <typename T>
Dense<T> upside_down(const Dense<T>& a) {
  Dense<T> result = a.block(a.rows - 1, 0, a.rows, a.columns);
  result.matrix.row_stride = -a.matrix.row_stride;
  return result;
}

template <typename T>
void solve_in_blocks(const Dense<T>& lower, Diagonal diagonal, const Dense<T>& b, cudaStream_t stream, Scalar alpha) {
  constexpr int kMaxColumns = kMaxGridHeight * kColumnsOfBlock<T>;
  for (long long first = 0; first < b.columns; first += kMaxColumns) {
    const Dense<T> some = b.column_range(first, std::min<long long>(kMaxColumns, b.columns - first));
    run(substitute<T>, dim3(b.batch_count, divide_up(some.columns, kColumnsOfBlock<T>)), threads_for(lower.rows),
        stream, lower, diagonal, some, alpha);
  }
}

// Substitution runs at a fraction of a product's speed. Leaving more to products costs launches, which only many
// right-hand sides repay.
template <typename T>
int rows_to_substitute(const Dense<T>& b) {
  constexpr int kManyColumns = 1024;
  return b.columns >= kManyColumns ? kMaxRows<T> / 2 : kMaxRows<T>;
}

template <typename T>
void solve_triangular(const Dense<T>& a, Part part, Diagonal diagonal, const Dense<T>& b, cudaStream_t stream,
                      Scalar alpha) {
  if (b.is_empty()) return;
  const int block_rows = rows_to_substitute(b);
  if (a.rows <= block_rows) {
    if (part == Part::Lower) return solve_in_blocks(a, diagonal, b, stream, alpha);
    const Dense<T> reversed = upside_down(upside_down(a).transposed()).transposed();
    return solve_in_blocks(reversed, diagonal, upside_down(b), stream, alpha);
  }
  const int half = divide_up(a.rows / 2, block_rows) * block_rows, rest = a.rows - half;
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
