// Everything but the matrix product. These are bound by memory, so each kernel serves several routines. Sums are
// taken in a fixed order, so results repeat.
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
      sum += a.get(row, column) * (x.exists() ? x.get(column, 0) : 1);
  parts[threadIdx.x] = sum;
  __syncthreads();
  if (row >= gemv.m || part != 0) return;
  for (int other = 1; other < part_count; ++other) sum += parts[threadIdx.x + other * (runs_along_rows ? 1 : kWarp)];
  const Real beta = value_of<Real>(gemv.beta);
  const View<Real> y(gemv.y, batch);
  y.set(row, 0, beta == 0 ? alpha * sum : alpha * sum + beta * y.get(row, 0));
}

// Plain substitution, with a thread for each column of b.
template <typename Real>
__global__ void __launch_bounds__(kThreads) substitute(const TriangularSolve solve, int first_batch) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= static_cast<unsigned>(solve.n)) return;
  const View<Real> a(solve.a, first_batch + blockIdx.y);
  const View<Real> b(solve.b, first_batch + blockIdx.y);
  const Real alpha = value_of<Real>(solve.alpha);
  const auto row_of = [&](int step) { return solve.is_upper ? solve.m - 1 - step : step; };
  for (int step = 0; step < solve.m; ++step) {
    const int row = row_of(step);
    Real rest = 0;
    if (alpha != 0) {
      rest = alpha * b.get(row, column);
      for (int known = 0; known < step; ++known) rest -= a.get(row, row_of(known)) * b.get(row_of(known), column);
      if (!solve.has_unit_diagonal) rest /= a.get(row, row);
    }
    b.set(row, column, rest);
  }
}

template <typename Real>
__device__ Real& element_of(const Matrix& matrix, int row, int column) {
  return static_cast<Real*>(matrix.data)[row * matrix.row_stride + column * matrix.column_stride];
}

template <typename Real>
__global__ void __launch_bounds__(kThreads) update_elements(const Elementwise update) {
  using Kind = Elementwise::Kind;
  const unsigned row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= static_cast<unsigned>(update.m)) return;
  const Real alpha = value_of<Real>(update.alpha);
  const Real beta = value_of<Real>(update.beta);
  for (long long column = blockIdx.y; column < update.n; column += gridDim.y) {
    Real& z = element_of<Real>(update.z, row, column);
    if (update.kind == Kind::Scale) {
      z *= alpha;
    } else if (update.kind == Kind::Combine) {
      const Real first = alpha == 0 ? 0 : alpha * element_of<Real>(update.x, row, column);
      z = beta == 0 ? first : first + beta * element_of<Real>(update.y, row, column);
    } else if (update.kind == Kind::AddProduct) {
      if (alpha == 0) return;
      z += alpha * element_of<Real>(update.x, row, column) * (update.y.data ? element_of<Real>(update.y, row, column) : 1);
    } else {
      Real& x = element_of<Real>(update.x, row, column);
      const Real old_x = x;
      if (update.kind != Kind::Copy) x = update.kind == Kind::Swap ? z : alpha * old_x + beta * z;
      z = update.kind == Kind::Rotate ? alpha * z - beta * old_x : old_x;
    }
  }
}

// A norm also sums the squares scaled down and scaled up, and uses those where the plain sum overflowed or underflowed.
struct Partial {
  double value;
  double scaled_down;
  double scaled_up;
  int index;  // From 1; 0 before any element.
};

constexpr double kNormScale = 0x1p600;

__device__ inline void merge(Reduction::Kind kind, Partial& total, const Partial& part) {
  using Kind = Reduction::Kind;
  if (kind != Kind::IndexOfLargest && kind != Kind::IndexOfSmallest) {
    total.value += part.value;
    total.scaled_down += part.scaled_down;
    total.scaled_up += part.scaled_up;
    return;
  }
  const bool is_better = kind == Kind::IndexOfLargest ? part.value > total.value : part.value < total.value;
  const bool is_earlier = part.value == total.value && part.index < total.index;
  if (part.index != 0 && (total.index == 0 || is_better || is_earlier)) total = part;
}

// The result is in thread 0.
__device__ inline Partial merge_in_block(Reduction::Kind kind, Partial own) {
  __shared__ Partial parts[kThreads];
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) parts[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x < half) merge(kind, own, parts[threadIdx.x + half]);
  }
  return own;
}

__device__ inline double read_double(const Matrix& vector, int index) {
  return vector.type == CUDA_R_64F ? element_of<double>(vector, index, 0) : element_of<float>(vector, index, 0);
}

__global__ void __launch_bounds__(kThreads) reduce_parts(const Reduction reduction, Partial* parts) {
  using Kind = Reduction::Kind;
  Partial total = {};
  for (long long index = blockIdx.x * kThreads + threadIdx.x; index < reduction.n; index += gridDim.x * kThreads) {
    const double x = read_double(reduction.x, index);
    Partial part = {fabs(x), 0, 0, static_cast<int>(index + 1)};
    if (reduction.kind == Kind::Dot) part.value = x * read_double(reduction.y, index);
    if (reduction.kind == Kind::Norm) {
      const double down = x * (1 / kNormScale);
      const double up = x * kNormScale;
      part = {x * x, down * down, up * up, part.index};
    }
    merge(reduction.kind, total, part);
  }
  total = merge_in_block(reduction.kind, total);
  if (threadIdx.x == 0) parts[blockIdx.x] = total;
}

__global__ void __launch_bounds__(kThreads) finish_reduction(const Reduction reduction, const Partial* parts, unsigned count) {
  using Kind = Reduction::Kind;
  const Partial total = merge_in_block(reduction.kind, threadIdx.x < count ? parts[threadIdx.x] : Partial());
  if (threadIdx.x != 0) return;
  double value = total.value;
  if (reduction.kind == Kind::Norm) {
    const bool is_huge = value > 0x1p1000;
    const bool is_tiny = value < 0x1p-800;
    value = sqrt(is_huge ? total.scaled_down : is_tiny ? total.scaled_up : value) *
            (is_huge ? kNormScale : is_tiny ? 1 / kNormScale : 1);
  }
  if (reduction.kind == Kind::IndexOfLargest || reduction.kind == Kind::IndexOfSmallest) {
    *static_cast<int*>(reduction.result) = total.index;
  } else if (reduction.x.type == CUDA_R_64F) {
    *static_cast<double*>(reduction.result) = value;
  } else {
    *static_cast<float*>(reduction.result) = static_cast<float>(value);
  }
}

cudaError_t launch(const Gemv& gemv, cudaStream_t stream) {
  const unsigned blocks = blocks_for(gemv.m, gemv.a.row_stride != 1 ? kWarps : kWarp);
  return launch_batches(gemv.a.type == CUDA_R_64F ? multiply_vector<double> : multiply_vector<float>, blocks, kThreads,
                        stream, gemv);
}

cudaError_t launch(const TriangularSolve& solve, cudaStream_t stream) {
  return launch_batches(solve.a.type == CUDA_R_64F ? substitute<double> : substitute<float>,
                        blocks_for(solve.n, 2 * kWarp), 2 * kWarp, stream, solve);
}

cudaError_t launch(const Elementwise& update, cudaStream_t stream) {
  const dim3 grid(blocks_for(update.m, kThreads), update.n < kMaxGridHeight ? update.n : kMaxGridHeight);
  return launch_kernel(update.z.type == CUDA_R_64F ? update_elements<double> : update_elements<float>, grid, kThreads,
                       stream, update);
}

cudaError_t launch(const Reduction& reduction, cudaStream_t stream) {
  constexpr int kElementsPerBlock = 8 * kThreads;
  const unsigned wanted = blocks_for(reduction.n, kElementsPerBlock);
  const unsigned blocks = wanted < kThreads ? wanted : kThreads;
  Partial* parts = nullptr;
  cudaError_t error = cudaMallocAsync(&parts, blocks * sizeof(Partial), stream);
  if (error != cudaSuccess) return error;
  error = launch_kernel(reduce_parts, blocks, kThreads, stream, reduction, parts);
  if (error == cudaSuccess) error = launch_kernel(finish_reduction, 1, kThreads, stream, reduction, parts, blocks);
  cudaFreeAsync(parts, stream);
  return error;
}

}  // namespace wavecc::blas
