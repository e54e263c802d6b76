// LU with partial pivoting, by halving the columns until they are a narrow strip (Toledo, "Locality of reference in LU
// decomposition with partial pivoting", 1997). So nearly all the work is in large matrix products.
#include <cassert>

#include "runtime/blas/lu.cuh"

namespace wavecc::blas {

// The first element of `a` is element (first, first) of the whole matrix, and it is no wider than tall.
template <typename T>
void factor_columns(const Dense<T>& a, int first, Pivots pivots, int* info, cudaStream_t stream) {
  const int width = strip_width<T>(a.rows);
  if (a.columns <= width) return factor_strip(a, first, pivots, info, stream);
  const int half = divide_up(a.columns / 2, width) * width, rest = a.columns - half;
  const Dense<T> below = a.block(half, 0, a.rows - half, half), beside = a.block(0, half, half, rest);
  factor_columns(a.column_range(0, half), first, pivots, info, stream);
  permute_rows(a.column_range(half, rest), pivots, first, half, stream);
  solve_triangular(a.block(0, 0, half, half), Part::Lower, Diagonal::Unit, beside, stream);
  multiply(kMinusOne, below, beside, kOne, a.from(half, half), stream);
  factor_columns(a.from(half, half), first + half, pivots, info, stream);
  permute_rows(below, pivots, first + half, rest, stream);
}

template <typename T>
void factor_lu(const Dense<T>& a, Pivots pivots, int* info, cudaStream_t stream) {
  assert(a.matrix.row_stride == 1 && !a.matrix.is_conjugated);
  const int order = std::min(a.rows, a.columns);
  if (a.is_empty()) return check(info ? cudaMemsetAsync(info, 0, a.batch_count * sizeof(int), stream) : cudaSuccess);
  const Dense<T> beyond = a.block(0, order, order, a.columns - order);
  factor_columns(a.column_range(0, order), 0, pivots, info, stream);
  permute_rows(beyond, pivots, 0, order, stream);
  solve_triangular(a.block(0, 0, order, order), Part::Lower, Diagonal::Unit, beyond, stream);
}

template <typename T>
void solve_lu(const Dense<T>& factors, Pivots pivots, Transposition transposition, const Dense<T>& b,
              cudaStream_t stream) {
  if (transposition == Transposition::None) {
    exchange_rows(b, pivots, Order::Forwards, stream);
    solve_triangular(factors, Part::Lower, Diagonal::Unit, b, stream);
    return solve_triangular(factors, Part::Upper, Diagonal::Stored, b, stream);
  }
  const Dense<T> turned = transposition == Transposition::Adjoint ? factors.adjoint() : factors.transposed();
  solve_triangular(turned, Part::Lower, Diagonal::Stored, b, stream);
  solve_triangular(turned, Part::Upper, Diagonal::Unit, b, stream);
  exchange_rows(b, pivots, Order::Backwards, stream);
}

#define INSTANTIATE(T)                                                  \
  template void factor_lu(const Dense<T>&, Pivots, int*, cudaStream_t); \
  template void solve_lu(const Dense<T>&, Pivots, Transposition, const Dense<T>&, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
