// The matrix product. A block computes a square tile of the result, with slabs of a and b staged in shared memory and
// a square of sums in each thread's registers. The next slab is loaded while this one is multiplied.
#include "runtime/blas/elements.cuh"

namespace wavecc::blas {

constexpr int kSlabDepth = 16;

// The unit of every access to shared memory, and of those to global memory that are aligned.
template <typename Element>
struct alignas(4 * sizeof(Element)) Quad {
  Element items[4];
};

// Side by Side threads, each with Quads by Quads quads of sums.
template <typename ElementType, typename RealType, int Side, int Quads>
struct Tiling {
  using Element = ElementType;
  using Real = RealType;
  static constexpr int kSide = Side;
  static constexpr int kQuads = Quads;
  static constexpr int kThreads = Side * Side;
  static constexpr int kSums = 4 * Quads;
  static constexpr int kTile = Side * kSums;
  static constexpr int kQuadsPerThread = kTile * kSlabDepth / 4 / kThreads;

  // The spare quad in each line spreads the stores of a transposed slab over the banks.
  using Slab = Quad<Real>[kSlabDepth][kTile / 4 + 1];
};

// Moves slabs of one operand into shared memory. A "line" is a row of a or a column of b.
template <typename T>
class SlabLoader {
  using Element = typename T::Element;
  using Real = typename T::Real;

 public:
  // `corner` is the tile's first element, and `lines` counts from there to the matrix's edge.
  __device__ SlabLoader(const Element* corner, long long line_stride, long long depth_stride, int lines)
      : runs_in_depth_(line_stride != 1), lines_(lines) {
    const long long outer_stride = runs_in_depth_ ? line_stride : depth_stride;
    const int quads_per_run = runs_in_depth_ ? kSlabDepth / 4 : T::kTile / 4;
    inner_ = 4 * (threadIdx.x & (quads_per_run - 1));
    outer_ = runs_in_depth_ ? threadIdx.x / (kSlabDepth / 4) : threadIdx.x / (T::kTile / 4);
    outer_step_ = runs_in_depth_ ? T::kThreads / (kSlabDepth / 4) : T::kThreads / (T::kTile / 4);
    next_ = corner + outer_ * outer_stride + inner_;
    quad_step_ = outer_step_ * outer_stride;
    slab_step_ = kSlabDepth * depth_stride;
    is_whole_and_aligned_ = lines >= T::kTile && outer_stride % 4 == 0 &&
                            reinterpret_cast<unsigned long long>(corner) % sizeof(Quad<Element>) == 0;
  }

  // `depth` counts from this slab to the end of the sums. What lies outside the matrix is zero.
  __device__ void fetch(int depth) {
    if (is_whole_and_aligned_ && depth >= kSlabDepth) {
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad)
        fetched_[quad] = *reinterpret_cast<const Quad<Element>*>(next_ + quad * quad_step_);
    } else {
      const int inner_room = (runs_in_depth_ ? depth : lines_) - inner_;
      const int outer_room = (runs_in_depth_ ? lines_ : depth) - outer_;
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad) {
#pragma unroll
        for (int item = 0; item < 4; ++item) {
          const bool is_inside = item < inner_room && quad * outer_step_ < outer_room;
          fetched_[quad].items[item] = is_inside ? next_[quad * quad_step_ + item] : Element();
        }
      }
    }
    next_ += slab_step_;
  }

  __device__ void stage(typename T::Slab& slab) const {
    if (runs_in_depth_) {
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad) {
        const int line = outer_ + quad * (T::kThreads / (kSlabDepth / 4));
#pragma unroll
        for (int item = 0; item < 4; ++item)
          slab[inner_ + item][line >> 2].items[line & 3] = static_cast<Real>(fetched_[quad].items[item]);
      }
    } else {
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad) {
        Quad<Real> converted;
#pragma unroll
        for (int item = 0; item < 4; ++item) converted.items[item] = static_cast<Real>(fetched_[quad].items[item]);
        slab[outer_ + quad * (T::kThreads / (T::kTile / 4))][inner_ >> 2] = converted;
      }
    }
  }

 private:
  bool runs_in_depth_;  // Which way neighbours in memory lie. "Inner" is along that way, and "outer" across it.
  bool is_whole_and_aligned_;
  int lines_;
  int inner_;
  int outer_;
  int outer_step_;
  const Element* next_;
  long long quad_step_;
  long long slab_step_;
  Quad<Element> fetched_[T::kQuadsPerThread];
};

// A thread's quads lie a whole row of threads apart, so that neighbouring threads read neighbouring quads.
template <typename T>
__device__ void multiply_slabs(const typename T::Slab& a, const typename T::Slab& b,
                               typename T::Real (&sums)[T::kSums][T::kSums]) {
#pragma unroll
  for (int depth = 0; depth < kSlabDepth; ++depth) {
    Quad<typename T::Real> rows[T::kQuads];
    Quad<typename T::Real> columns[T::kQuads];
#pragma unroll
    for (int quad = 0; quad < T::kQuads; ++quad) {
      rows[quad] = a[depth][quad * T::kSide + threadIdx.x % T::kSide];
      columns[quad] = b[depth][quad * T::kSide + threadIdx.x / T::kSide];
    }
#pragma unroll
    for (int column = 0; column < T::kSums; ++column) {
#pragma unroll
      for (int row = 0; row < T::kSums; ++row)
        sums[column][row] += rows[row / 4].items[row % 4] * columns[column / 4].items[column % 4];
    }
  }
}

// Only floats have epilogues.
template <typename Real>
__device__ Real apply_epilogue(const Gemm&, int, int, int, Real value) {
  return value;
}

// GELU is the approximation by tanh, as in cuBLASLt: x (1 + tanh u) / 2, which is x / (1 + exp(-2 u)).
__device__ inline float apply_epilogue(const Gemm& gemm, int batch, int row, int column, float value) {
  constexpr float kSlope = 0.7978845608f;
  constexpr float kCubic = 0.044715f;
  if (gemm.bias.data) value += View<float>(gemm.bias, batch).get(row, column);
  if (gemm.activation == Activation::None) return value;
  if (gemm.activation == Activation::Relu) return value < 0 ? 0 : value;
  const View<float> auxiliary(gemm.auxiliary, batch);
  const bool is_gradient = gemm.activation == Activation::GeluGradient;
  const float x = is_gradient ? auxiliary.get(row, column) : value;
  if (!is_gradient && auxiliary.exists()) auxiliary.set(row, column, x);
  const float gate = __fdividef(1, 1 + __expf(fminf(80, -2 * kSlope * x * (1 + kCubic * x * x))));
  return is_gradient ? value * (gate + x * gate * (1 - gate) * 2 * kSlope * (1 + 3 * kCubic * x * x)) : x * gate;
}

// The sums pass through shared memory, a column from each thread at a time. That makes the stores contiguous, and lets
// one copy of the epilogue serve them all.
template <typename T>
__device__ void write_tile(const Gemm& gemm, int batch, int first_row, int first_column, typename T::Real alpha,
                           typename T::Real (&sums)[T::kSums][T::kSums], typename T::Slab& buffer) {
  using Real = typename T::Real;
  static_assert(T::kSide <= kSlabDepth && T::kThreads % T::kTile == 0, "a column of each thread must fit in a slab");
  const Real beta = value_of<Real>(gemm.beta);
  const View<Real> c(gemm.c, batch);
  const View<Real> d(gemm.d, batch);
  const unsigned row_in_tile = threadIdx.x % T::kTile;
  const int row = first_row + row_in_tile;
#pragma unroll 1
  for (int pass = 0; pass < T::kSums; ++pass) {
#pragma unroll
    for (int column = 0; column < T::kSums; ++column) {
      if (column != pass) continue;
#pragma unroll
      for (int sum = 0; sum < T::kSums; ++sum)
        buffer[threadIdx.x / T::kSide][sum / 4 * T::kSide + threadIdx.x % T::kSide].items[sum % 4] = sums[column][sum];
    }
    __syncthreads();
#pragma unroll 1
    for (unsigned step = 0; step < T::kSums; ++step) {
      const unsigned owner = step * (T::kThreads / T::kTile) + threadIdx.x / T::kTile;
      const int column = first_column + 4 * (pass / 4 * T::kSide + owner) + pass % 4;
      if (row >= gemm.m || column >= gemm.n) continue;
      Real value = alpha * buffer[owner][row_in_tile / 4].items[row_in_tile % 4];
      if (beta != 0) value += beta * c.get(row, column);
      d.set(row, column, apply_epilogue(gemm, batch, row, column, value));
    }
    __syncthreads();
  }
}

template <typename T>
__global__ void __launch_bounds__(T::kThreads) multiply(const Gemm gemm, int first_batch) {
  using Element = typename T::Element;
  using Real = typename T::Real;
  __shared__ typename T::Slab a_slab;
  __shared__ typename T::Slab b_slab;
  const int batch = first_batch + blockIdx.y;
  const unsigned tiles_down = (gemm.m - 1) / T::kTile + 1;
  const int first_row = blockIdx.x % tiles_down * T::kTile;
  const int first_column = blockIdx.x / tiles_down * T::kTile;
  const Real alpha = value_of<Real>(gemm.alpha);

  Real sums[T::kSums][T::kSums] = {};
  if (alpha != 0 && gemm.k > 0) {
    SlabLoader<T> a(View<Real>(gemm.a, batch).template address<Element>(first_row, 0), gemm.a.row_stride,
                    gemm.a.column_stride, gemm.m - first_row);
    SlabLoader<T> b(View<Real>(gemm.b, batch).template address<Element>(0, first_column), gemm.b.column_stride,
                    gemm.b.row_stride, gemm.n - first_column);
    a.fetch(gemm.k);
    b.fetch(gemm.k);
    for (int depth = gemm.k; depth > 0; depth -= kSlabDepth) {
      a.stage(a_slab);
      b.stage(b_slab);
      __syncthreads();
      if (depth > kSlabDepth) {
        a.fetch(depth - kSlabDepth);
        b.fetch(depth - kSlabDepth);
      }
      multiply_slabs<T>(a_slab, b_slab, sums);
      __syncthreads();
    }
  }
  write_tile<T>(gemm, batch, first_row, first_column, alpha, sums, a_slab);
}

template <typename T>
cudaError_t launch_tiled(const Gemm& gemm, cudaStream_t stream) {
  const unsigned long long tiles = 1ull * blocks_for(gemm.m, T::kTile) * blocks_for(gemm.n, T::kTile);
  if (tiles > UINT_MAX) return cudaErrorInvalidConfiguration;
  return launch_batches(multiply<T>, tiles, T::kThreads, stream, gemm);
}

cudaError_t launch(const Gemm& gemm, cudaStream_t stream) {
  // Tiles of 128 load half as much for each product as tiles of 64, but only pay where they fill the GPU.
  constexpr double kLargeResult = 512 * 512;
  const bool is_large = gemm.m >= 128 && gemm.n >= 128 && 1.0 * gemm.m * gemm.n * gemm.batch_count >= kLargeResult;
  switch (gemm.a.type) {
    case CUDA_R_32F:
      if (is_large) return launch_tiled<Tiling<float, float, 16, 2>>(gemm, stream);
      return launch_tiled<Tiling<float, float, 8, 2>>(gemm, stream);
    case CUDA_R_16F: return launch_tiled<Tiling<__half, float, 8, 2>>(gemm, stream);
    case CUDA_R_16BF: return launch_tiled<Tiling<__nv_bfloat16, float, 8, 2>>(gemm, stream);
    case CUDA_R_64F: return launch_tiled<Tiling<double, double, 16, 1>>(gemm, stream);
    case CUDA_R_8I: return launch_tiled<Tiling<signed char, int, 16, 1>>(gemm, stream);
    default: return cudaErrorNotSupported;
  }
}

}  // namespace wavecc::blas
