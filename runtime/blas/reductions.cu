// Dot products, norms and searches, summed in doubles and in a fixed order.
#include "runtime/blas/elements.cuh"

namespace wavecc::blas {

constexpr int kThreads = 256;

// A norm also sums the squares scaled down and scaled up, and uses those where the plain sum overflowed or underflowed.
struct Partial {
  double value;
  double scaled_down;
  double scaled_up;
  int index;  // From 1; 0 before any element.
  double imaginary;
};

constexpr double kNormScale = 0x1p600;

__device__ inline void merge(Reduction::Kind kind, Partial& total, const Partial& part) {
  using Kind = Reduction::Kind;
  if (kind != Kind::IndexOfLargest && kind != Kind::IndexOfSmallest) {
    total.value += part.value;
    total.imaginary += part.imaginary;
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

__device__ inline Complex<double> read_widened(const Matrix& vector, int index) {
  if (vector.type == CUDA_C_64F) return View<Complex<double>>(vector, 0).get(index, 0);
  if (vector.type == CUDA_C_32F) return Complex<double>(View<Complex<float>>(vector, 0).get(index, 0));
  return vector.type == CUDA_R_64F ? View<double>(vector, 0).get(index, 0) : View<float>(vector, 0).get(index, 0);
}

__global__ void __launch_bounds__(kThreads) reduce_parts(const Reduction reduction, Partial* parts) {
  using Kind = Reduction::Kind;
  Partial total = {};
  for (long long index = blockIdx.x * kThreads + threadIdx.x; index < reduction.n; index += gridDim.x * kThreads) {
    const Complex<double> x = read_widened(reduction.x, index);
    Partial part = {size_of(x), 0, 0, static_cast<int>(index + 1)};
    if (reduction.kind == Kind::Dot) {
      const Complex<double> product = x * read_widened(reduction.y, index);
      part.value = product.x;
      part.imaginary = product.y;
    }
    if (reduction.kind == Kind::Norm) {
      part = {square_of(x), square_of(x * (1 / kNormScale)), square_of(x * kNormScale), part.index};
    }
    merge(reduction.kind, total, part);
  }
  total = merge_in_block(reduction.kind, total);
  if (threadIdx.x == 0) parts[blockIdx.x] = total;
}

__global__ void __launch_bounds__(kThreads)
    finish_reduction(const Reduction reduction, const Partial* parts, unsigned count) {
  using Kind = Reduction::Kind;
  const Partial total = merge_in_block(reduction.kind, threadIdx.x < count ? parts[threadIdx.x] : Partial());
  if (threadIdx.x != 0) return;
  double value = total.value;
  if (reduction.kind == Kind::Norm) {
    const bool is_huge = value > 0x1p1000;
    const bool is_tiny = value < 0x1p-800;
    value = sqrt(is_huge   ? total.scaled_down
                 : is_tiny ? total.scaled_up
                           : value) *
            (is_huge   ? kNormScale
             : is_tiny ? 1 / kNormScale
                       : 1);
  }
  switch (reduction.result_type) {
    case CUDA_R_32I:
      *static_cast<int*>(reduction.result) = total.index;
      break;
    case CUDA_R_64I:
      *static_cast<long long*>(reduction.result) = total.index;
      break;
    case CUDA_R_64F:
      *static_cast<double*>(reduction.result) = value;
      break;
    case CUDA_C_64F:
      *static_cast<Complex<double>*>(reduction.result) = {value, total.imaginary};
      break;
    case CUDA_C_32F:
      *static_cast<Complex<float>*>(reduction.result) = Complex<float>(value, total.imaginary);
      break;
    default:
      store(reduction.result, reduction.result_type, 0, static_cast<float>(value));
  }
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
