// Householder's QR. A panel's reflectors are applied together as 1 - v t v^H (Schreiber and Van Loan, "A
// storage-efficient WY representation for products of Householder transformations", 1989).
#include "runtime/blas/factors.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

constexpr int kPanel = kWarpLanes;

struct Greater {
  template <typename Real>
  __device__ Real operator()(Real left, Real right) const {
    return fmax(left, right);
  }
};

// Turns the column from the diagonal down into a reflector and the real number that it leaves, with LAPACK's signs.
// Returns tau. The whole block calls it.
template <typename T>
__device__ T make_reflector(const Slice<T>& a, int rows, int step) {
  using Real = RealOf<T>;
  const T head = a.get(step, step);
  Real scale = 0;
  for (int row = step + 1 + threadIdx.x; row < rows; row += blockDim.x) scale = fmax(scale, size_of(a.get(row, step)));
  scale = merge_in_block(scale, Greater());
  if (scale == 0 && imaginary_part(head) == 0) return 0;
  scale = fmax(scale, size_of(head));
  Real squares = 0;
  for (int row = step + threadIdx.x; row < rows; row += blockDim.x) squares += square_of(a.get(row, step) / scale);
  const Real left = -copysign(scale * sqrt(merge_in_block(squares)), real_part(head));
  for (int row = step + threadIdx.x; row < rows; row += blockDim.x)
    a.set(row, step, row == step ? T(left) : a.get(row, step) / (head - T(left)));
  __syncthreads();
  return (T(left) - head) / left;
}

template <typename T>
__global__ void __launch_bounds__(kBlock) reflect_panel(const Dense<T> panel, const Dense<T> taus) {
  const Slice<T> a = panel[blockIdx.x];
  const int lane = threadIdx.x % kWarpLanes;
  for (int step = 0; step < min(panel.rows, panel.columns); ++step) {
    const T tau = make_reflector(a, panel.rows, step);
    if (threadIdx.x == 0) taus[blockIdx.x].set(step, 0, tau);
    const auto v = [&](int row) { return row == step ? T(1) : a.get(row, step); };
    for (int column = step + 1 + threadIdx.x / kWarpLanes; column < panel.columns; column += blockDim.x / kWarpLanes) {
      T sum = 0;
      for (int row = step + lane; row < panel.rows; row += kWarpLanes) sum += conjugate(v(row)) * a.get(row, column);
      sum = conjugate(tau) * merge_in_warp(sum);
      for (int row = step + lane; row < panel.rows; row += kWarpLanes)
        a.set(row, column, a.get(row, column) - v(row) * sum);
    }
    __syncthreads();
  }
}

template <typename T>
void reflect_columns(const Dense<T>& a, const Dense<T>& tau, cudaStream_t stream) {
  run(reflect_panel<T>, a.batch_count, threads_for(a.rows), stream, a, tau);
}

// Row i of t depends only on itself and on v^H v.
template <typename T>
void form_triangle(const Dense<T> products, const Dense<T> tau, const Dense<T> t, cudaStream_t stream) {
  numerics::for_each(t.rows, 1, t.batch_count, stream, [=] __device__(int row, int, int batch) {
    for (int column = 0; column < t.columns; ++column) {
      T sum = row == column ? 1 : 0;
      for (int known = row; known < column; ++known)
        sum -= t[batch].get(row, known) * products[batch].get(known, column);
      t[batch].set(row, column, sum * tau[batch].get(column, 0));
    }
  });
}

template <typename T>
void apply_panel(const Dense<T> panel, const Dense<T>& tau, Transposition transposition, const Dense<T>& c,
                 cudaStream_t stream) {
  if (c.is_empty()) return;
  const int width = panel.columns, count = c.batch_count;
  const Temporary<T> whole(panel.rows, width, count, stream), products(width, width, count, stream),
      t(width, width, count, stream);
  const Temporary<T> projected(width, c.columns, count, stream), scaled(width, c.columns, count, stream);
  const Dense<T> v = whole;
  for_each(v, stream, [=] __device__(int row, int column, int batch) {
    v[batch].set(row, column, row > column ? panel[batch].get(row, column) : T(row == column));
  });
  multiply(kOne, v.adjoint(), v, kZero, products, stream);
  form_triangle(*products, tau, *t, stream);
  multiply(kOne, v.adjoint(), c, kZero, projected, stream);
  multiply(kOne, transposition == Transposition::None ? *t : t.adjoint(), projected, kZero, scaled, stream);
  multiply(kMinusOne, v, scaled, kOne, c, stream);
}

template <typename T>
void factor_qr(const Dense<T>& a, const Dense<T>& tau, cudaStream_t stream) {
  for (int first = 0; first < std::min(a.rows, a.columns); first += kPanel) {
    const Dense<T> rest = a.from(first, first);
    const int width = std::min({kPanel, rest.rows, rest.columns});
    reflect_columns(rest.column_range(0, width), tau.from(first, 0), stream);
    apply_panel(rest.column_range(0, width), tau.from(first, 0), Transposition::Adjoint, rest.from(0, width), stream);
  }
}

template <typename T>
void apply_q(const Dense<T>& reflectors, const Dense<T>& tau, Transposition transposition, const Dense<T>& c,
             cudaStream_t stream) {
  const int panels = divide_up(reflectors.columns, kPanel);
  for (int step = 0; step < panels; ++step) {
    const int first = (transposition == Transposition::None ? panels - 1 - step : step) * kPanel;
    const Dense<T> rest = reflectors.from(first, first);
    apply_panel(rest.column_range(0, std::min(kPanel, rest.columns)), tau.from(first, 0), transposition,
                c.from(first, 0), stream);
  }
}

#define INSTANTIATE(T)                                                           \
  template void factor_qr(const Dense<T>&, const Dense<T>&, cudaStream_t);       \
  template void reflect_columns(const Dense<T>&, const Dense<T>&, cudaStream_t); \
  template void apply_q(const Dense<T>&, const Dense<T>&, Transposition, const Dense<T>&, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
