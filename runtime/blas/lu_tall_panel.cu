// LU of a panel that is too tall for the registers of a block, a column at a time in memory.
#include "runtime/blas/lu.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

constexpr int kThreads = 1024;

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

template <typename T>
__global__ void __launch_bounds__(kThreads)
    factor_in_memory(const Dense<T> panel, int first, Pivots pivots, int* info) {
  __shared__ T pivot_row[kTallPanelWidth];
  const Slice<T> a = panel[blockIdx.x];
  const int thread = threadIdx.x;
  if (info && first == 0 && thread == 0) info[blockIdx.x] = 0;
  for (int step = 0; step < panel.columns; ++step) {
    Candidate<RealOf<T>> best = {-1, step};
    if (pivots.rows) {
      for (int row = step + thread; row < panel.rows; row += blockDim.x)
        best = Better()(best, {size_of(a.stored(row, step)), row});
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
      // All are loaded before any is stored, so that the loads overlap.
      T rest[kTallPanelWidth];
#pragma unroll
      for (int column = 1; column < kTallPanelWidth; ++column)
        rest[column] = a.stored(row, min(max(column, step + 1), panel.columns - 1));
#pragma unroll
      for (int column = 1; column < kTallPanelWidth; ++column)
        if (column > step && column < panel.columns) a.stored(row, column) = rest[column] - factor * pivot_row[column];
    }
    __syncthreads();
  }
}

template <typename T>
void factor_tall_panel(const Dense<T>& panel, int first, Pivots pivots, int* info, cudaStream_t stream) {
  run(factor_in_memory<T>, panel.batch_count, kThreads, stream, panel, first, pivots, info);
}

#define INSTANTIATE(T) template void factor_tall_panel(const Dense<T>&, int, Pivots, int*, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
