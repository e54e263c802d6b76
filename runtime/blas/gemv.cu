// The product of a matrix and a vector. Sums are taken in a fixed order, so results repeat.
#include "runtime/blas/elements.cuh"

namespace wavecc::blas {

constexpr int kThreads = 256;
constexpr int kWarp = 32;
constexpr int kWarps = kThreads / kWarp;

// A warp always runs along the matrix's memory: along one row if rows are contiguous, and otherwise across 32 rows.
template <typename Real>
__global__ void __launch_bounds__(kThreads) multiply_vector(const Gemv gemv, int first_batch) {
  __shared__ Real parts[kThreads];
  const int batch = first_batch + blockIdx.y;
  const bool runs_along_rows = gemv.a.row_stride != 1;
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const int row = runs_along_rows ? blockIdx.x * kWarps + warp : blockIdx.x * kWarp + lane;
  const int part = runs_along_rows ? lane : warp;
  const int part_count = runs_along_rows ? kWarp : kWarps;
  const Real alpha = value_of<Real>(gemv.alpha);
  const View<Real> a(gemv.a, batch);
  const View<Real> x(gemv.x, batch);

  Real sum = 0;
  if (row < gemv.m && alpha != 0)
    for (long long column = part; column < gemv.k; column += part_count)
      sum += a.get(row, column) * (x.exists() ? x.get(column, 0) : Real(1));
  parts[threadIdx.x] = sum;
  __syncthreads();
  if (row >= gemv.m || part != 0) return;
  for (int other = 1; other < part_count; ++other) sum += parts[threadIdx.x + other * (runs_along_rows ? 1 : kWarp)];
  const Real beta = value_of<Real>(gemv.beta);
  const View<Real> y(gemv.y, batch);
  y.set(row, 0, beta == 0 ? alpha * sum : alpha * sum + beta * y.get(row, 0));
}

cudaError_t launch(const Gemv& gemv, cudaStream_t stream) {
  const unsigned blocks = blocks_for(gemv.m, gemv.a.row_stride != 1 ? kWarps : kWarp);
  const auto kernel = gemv.a.type == CUDA_C_64F   ? multiply_vector<Complex<double>>
                      : gemv.a.type == CUDA_C_32F ? multiply_vector<Complex<float>>
                      : gemv.a.type == CUDA_R_64F ? multiply_vector<double>
                                                  : multiply_vector<float>;
  return launch_batches(kernel, blocks, kThreads, stream, gemv);
}

}  // namespace wavecc::blas
