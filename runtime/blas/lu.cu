// LU with partial pivoting, by halving the columns (Toledo, "Locality of reference in LU decomposition with partial
// pivoting", 1997). One block factors each narrow panel.
#include "runtime/blas/factors.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

constexpr int kPanel = 32;

template <typename Real>
struct Candidate {
  Real size;
  int row;
};

template <typename Real>
__device__ Candidate<Real> from_partner(Candidate<Real> own, int difference) {
  return {numerics::from_partner(own.size, difference), numerics::from_partner(own.row, difference)};
}

struct Better {
  template <typename Real>
  __device__ Candidate<Real> operator()(Candidate<Real> left, Candidate<Real> right) const {
    return right.size > left.size || (right.size == left.size && right.row < left.row) ? right : left;
  }
};

// The panel's first element is element (first, first) of the whole matrix.
template <typename T>
__global__ void __launch_bounds__(kBlock) factor_panel(const Dense<T> panel, int first, Pivots pivots, int* info) {
  __shared__ T pivot_row[kPanel];
  const Slice<T> a = panel[blockIdx.x];
  const int thread = threadIdx.x;
  if (info && first == 0 && thread == 0) info[blockIdx.x] = 0;
  for (int step = 0; step < panel.columns; ++step) {
    Candidate<RealOf<T>> best = {-1, step};
    if (pivots.rows) {
      for (int row = step + thread; row < panel.rows; row += blockDim.x) best = Better()(best, {size_of(a.stored(row, step)), row});
      best = merge_in_block(best, Better());
      if (thread == 0) pivots.rows[blockIdx.x * pivots.batch_stride + first + step] = first + best.row + 1;
    }
    if (thread < panel.columns) {
      pivot_row[thread] = a.stored(best.row, thread);
      a.stored(best.row, thread) = a.stored(step, thread);
      a.stored(step, thread) = pivot_row[thread];
    }
    __syncthreads();
    const T pivot = pivot_row[step];
    if (pivot == T(0) && info && thread == 0 && info[blockIdx.x] == 0) info[blockIdx.x] = first + step + 1;
    for (int row = step + 1 + thread; row < panel.rows && pivot != T(0); row += blockDim.x) {
      const T factor = a.stored(row, step) = a.stored(row, step) / pivot;
      // All of a group are loaded before any is stored, so that the loads overlap.
      constexpr int kGroup = 8;
      for (int start = step + 1; start < panel.columns; start += kGroup) {
        T group[kGroup];
#pragma unroll
        for (int item = 0; item < kGroup; ++item) group[item] = a.stored(row, min(start + item, panel.columns - 1));
#pragma unroll
        for (int item = 0; item < kGroup; ++item)
          if (start + item < panel.columns) a.stored(row, start + item) = group[item] - factor * pivot_row[start + item];
      }
    }
    __syncthreads();
  }
}

enum class Order : uint8_t { Forwards, Backwards };

// Applies `count` exchanges to each column, but for the `skipped` columns that start at column `first`.
template <typename T>
void exchange_rows(const Dense<T> a, Pivots pivots, int first, int count, int skipped, Order order, cudaStream_t stream) {
  if (pivots.rows == nullptr) return;
  numerics::for_each(a.columns - skipped, 1, a.batch_count, stream, [=] __device__(int column, int, int batch) {
    const Slice<T> slice = a[batch];
    if (column >= first) column += skipped;
    for (int step = 0; step < count; ++step) {
      const int row = first + (order == Order::Forwards ? step : count - 1 - step);
      const int other = pivots.rows[batch * pivots.batch_stride + row] - 1;
      const T moved = slice.stored(other, column);
      slice.stored(other, column) = slice.stored(row, column);
      slice.stored(row, column) = moved;
    }
  });
}

// A panel's exchanges are applied to whole rows at once. The updates that are still due commute with them.
template <typename T>
void factor_columns(const Dense<T>& a, int first, int count, Pivots pivots, int* info, cudaStream_t stream) {
  const Dense<T> panel = a.block(first, first, a.rows - first, count);
  if (count <= kPanel) {
    run(factor_panel<T>, a.batch_count, threads_for(panel.rows), stream, panel, first, pivots, info);
    return exchange_rows(a, pivots, first, count, count, Order::Forwards, stream);
  }
  const int half = divide_up(count / 2, kPanel) * kPanel;
  factor_columns(a, first, half, pivots, info, stream);
  const Dense<T> right = panel.block(0, half, half, count - half);
  solve_triangular(panel.block(0, 0, half, half), Part::Lower, Diagonal::Unit, right, stream);
  multiply(kMinusOne, panel.block(half, 0, panel.rows - half, half), right, kOne, panel.from(half, half), stream);
  factor_columns(a, first + half, count - half, pivots, info, stream);
}

template <typename T>
void factor_lu(const Dense<T>& a, Pivots pivots, int* info, cudaStream_t stream) {
  const int order = std::min(a.rows, a.columns);
  factor_columns(a, 0, order, pivots, info, stream);
  solve_triangular(a.block(0, 0, order, order), Part::Lower, Diagonal::Unit, a.block(0, order, order, a.columns - order), stream);
}

template <typename T>
void solve_lu(const Dense<T>& factors, Pivots pivots, Transposition transposition, const Dense<T>& b, cudaStream_t stream) {
  if (transposition == Transposition::None) {
    exchange_rows(b, pivots, 0, b.rows, 0, Order::Forwards, stream);
    solve_triangular(factors, Part::Lower, Diagonal::Unit, b, stream);
    return solve_triangular(factors, Part::Upper, Diagonal::Stored, b, stream);
  }
  const Dense<T> turned = transposition == Transposition::Adjoint ? factors.adjoint() : factors.transposed();
  solve_triangular(turned, Part::Lower, Diagonal::Stored, b, stream);
  solve_triangular(turned, Part::Upper, Diagonal::Unit, b, stream);
  exchange_rows(b, pivots, 0, b.rows, 0, Order::Backwards, stream);
}

#define INSTANTIATE(T)                                                 \
  template void factor_lu(const Dense<T>&, Pivots, int*, cudaStream_t); \
  template void solve_lu(const Dense<T>&, Pivots, Transposition, const Dense<T>&, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
