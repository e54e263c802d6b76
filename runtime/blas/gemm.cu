// The matrix product. A block computes a square tile of the result, with slabs of a and b staged in shared memory and
// the sums in registers. The next slab is loaded while this one is multiplied.
#include <type_traits>

#include "runtime/blas/elements.cuh"
#include "runtime/blas/matrix_tiling.cuh"
#include "runtime/blas/vector_tiling.cuh"

namespace wavecc::blas {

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

template <typename T>
__device__ __forceinline__ void multiply_tile(const Gemm& gemm, int first_batch) {
  using Element = typename T::Element;
  using Real = typename T::Real;
  __shared__ typename T::Slab a_slab;
  __shared__ typename T::Slab b_slab;
  const int batch = first_batch + blockIdx.y;
  const unsigned tiles_down = (gemm.m - 1) / T::kTile + 1;
  const int first_row = blockIdx.x % tiles_down * T::kTile;
  const int first_column = blockIdx.x / tiles_down * T::kTile;
  if (!meets(gemm.part, first_row, first_column, T::kTile)) return;
  const Real alpha = value_of<Real>(gemm.alpha);

  T tile;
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
      tile.add_product(a_slab, b_slab);
      __syncthreads();
    }
  }

  const Real beta = value_of<Real>(gemm.beta);
  const View<Real> c(gemm.c, batch);
  const View<Real> d(gemm.d, batch);
  if constexpr (std::is_same_v<Element, Real>) {
    Real* const corner = const_cast<Real*>(d.template address<Real>(first_row, first_column));
    const int last_row = first_row + (T::kTile - 1), last_column = first_column + (T::kTile - 1);
    const bool is_whole = last_row < gemm.m && last_column < gemm.n && holds(gemm.part, first_row, last_column) &&
                          holds(gemm.part, last_row, first_column);
    const bool is_aligned = gemm.d.row_stride == 1 && gemm.d.column_stride % 4 == 0 &&
                            reinterpret_cast<unsigned long long>(corner) % sizeof(Quad<Real>) == 0;
    const bool is_in_place = beta == 0 || (c.template address<Real>(first_row, first_column) == corner &&
                                           gemm.c.row_stride == 1 && gemm.c.column_stride == gemm.d.column_stride);
    const bool has_epilogue = gemm.bias.data != nullptr || gemm.activation != Activation::None;
    if (is_whole && is_aligned && is_in_place && !has_epilogue)
      return tile.update(corner, gemm.d.column_stride, alpha, beta);
  }
  tile.for_each_sum(a_slab, [&](int row_in_tile, int column_in_tile, Real sum) {
    const int row = first_row + row_in_tile;
    const int column = first_column + column_in_tile;
    if (row >= gemm.m || column >= gemm.n || !holds(gemm.part, row, column)) return;
    Real value = alpha * sum;
    if (beta != 0) value += beta * c.get(row, column);
    d.set(row, column, apply_epilogue(gemm, batch, row, column, value));
  });
}

template <typename T>
__global__ void __launch_bounds__(T::kThreads) multiply(const Gemm gemm, int first_batch) {
  multiply_tile<T>(gemm, first_batch);
}

// For 16-bit elements. Whichever way the target multiplies them, the host sees this shape.
constexpr int kNarrowSide = 8;
template <typename Element>
using NarrowTiling = VectorTiling<Element, float, kNarrowSide, 2>;

template <typename Element>
__global__ void __launch_bounds__(NarrowTiling<Element>::kThreads) multiply_narrow(const Gemm gemm, int first_batch) {
  static_assert(MatrixTiling<Element, kNarrowSide, Wmma>::kTile == NarrowTiling<Element>::kTile);
  if (__wavecc_has_instruction("v_wmma_f32_16x16x16_f16") && __wavecc_wave_size() == Wmma::kLanes)
    return multiply_tile<MatrixTiling<Element, kNarrowSide, Wmma>>(gemm, first_batch);
  if (__wavecc_has_instruction("v_wmma_f32_16x16x16_f16_gfx12") && __wavecc_wave_size() == SplitWmma::kLanes)
    return multiply_tile<MatrixTiling<Element, kNarrowSide, SplitWmma>>(gemm, first_batch);
  // gfx90a's 16-bit MFMAs take denormals for zero, and NVIDIA's products keep them.
  if (__wavecc_has_mfma() && !__wavecc_mfma_flushes_denormals())
    return multiply_tile<MatrixTiling<Element, kNarrowSide, Mfma>>(gemm, first_batch);
  multiply_tile<NarrowTiling<Element>>(gemm, first_batch);
}

template <typename T>
cudaError_t launch_tiled(const Gemm& gemm, cudaStream_t stream, void (*kernel)(Gemm, int)) {
  const unsigned long long tiles = 1ull * blocks_for(gemm.m, T::kTile) * blocks_for(gemm.n, T::kTile);
  if (tiles > UINT_MAX) return cudaErrorInvalidConfiguration;
  return launch_batches(kernel, tiles, T::kThreads, stream, gemm);
}

template <typename T>
cudaError_t launch_tiled(const Gemm& gemm, cudaStream_t stream) {
  return launch_tiled<T>(gemm, stream, multiply<T>);
}

cudaError_t launch(const Gemm& gemm, cudaStream_t stream) {
  // Tiles of 128 load half as much for each product as tiles of 64, but only pay where they fill the GPU.
  constexpr double kLargeResult = 512 * 512;
  const bool is_large = gemm.m >= 128 && gemm.n >= 128 && 1.0 * gemm.m * gemm.n * gemm.batch_count >= kLargeResult;
  switch (gemm.a.type) {
    case CUDA_R_32F:
      if (is_large) return launch_tiled<VectorTiling<float, float, 16, 2>>(gemm, stream);
      return launch_tiled<VectorTiling<float, float, 8, 2>>(gemm, stream);
    case CUDA_R_16F: return launch_tiled<NarrowTiling<__half>>(gemm, stream, multiply_narrow<__half>);
    case CUDA_R_16BF: return launch_tiled<NarrowTiling<__nv_bfloat16>>(gemm, stream, multiply_narrow<__nv_bfloat16>);
    case CUDA_R_64F: return launch_tiled<VectorTiling<double, double, 16, 1>>(gemm, stream);
    case CUDA_R_8I: return launch_tiled<VectorTiling<signed char, int, 16, 1>>(gemm, stream);
    case CUDA_C_32F:
    case CUDA_C_64F: return launch_plain(gemm, stream);
    default: return cudaErrorNotSupported;
  }
}

}  // namespace wavecc::blas
