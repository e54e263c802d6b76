// Reading and writing matrices whose element type is known only at run time, and launching the library's kernels.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "runtime/blas/operations.h"
#include "runtime/numerics/numbers.cuh"

namespace wavecc::blas {

using namespace numerics;

constexpr int kMaxGridHeight = 65535;

// Double arithmetic goes only with double data, and integer with integer, so only floats have a choice to make.
template <typename Real>
__device__ Real load(const void* data, cudaDataType, long long index) {
  return static_cast<const Real*>(data)[index];
}

template <>
__device__ inline float load<float>(const void* data, cudaDataType type, long long index) {
  if (type == CUDA_R_32F) return static_cast<const float*>(data)[index];
  if (type == CUDA_R_16F) return __half2float(static_cast<const __half*>(data)[index]);
  return __bfloat162float(static_cast<const __nv_bfloat16*>(data)[index]);
}

template <typename Real>
__device__ void store(void* data, cudaDataType, long long index, Real value) {
  static_cast<Real*>(data)[index] = value;
}

__device__ inline void store(void* data, cudaDataType type, long long index, float value) {
  if (type == CUDA_R_32F) {
    static_cast<float*>(data)[index] = value;
  } else if (type == CUDA_R_16F) {
    static_cast<__half*>(data)[index] = __float2half(value);
  } else {
    static_cast<__nv_bfloat16*>(data)[index] = __float2bfloat16(value);
  }
}

template <typename Real>
__device__ Real value_of(const Scalar& scalar) {
  if constexpr (kIsComplex<Real>) {
    Real value(scalar.value, scalar.imaginary);
    if (scalar.on_device && scalar.type == kDataType<Real>)
      value = *static_cast<const Real*>(scalar.on_device);
    else if (scalar.on_device)
      value = *static_cast<const RealOf<Real>*>(scalar.on_device);
    return conjugate_if(scalar.is_conjugated, value);
  } else {
    return scalar.on_device ? load<Real>(scalar.on_device, scalar.type, 0) : static_cast<Real>(scalar.value);
  }
}

// Whether `part` has the element.
__host__ __device__ inline bool holds(Part part, int row, int column) {
  return part == Part::Whole || (part == Part::Lower ? row >= column : row <= column);
}

// Whether it has any element of a square tile.
__device__ inline bool meets(Part part, int first_row, int first_column, int side) {
  return holds(part, first_row + side - 1, first_column) || holds(part, first_row, first_column + side - 1);
}

// One matrix of a batch.
template <typename Real>
class View {
 public:
  __device__ View(const Matrix& matrix, int batch)
      : matrix_(matrix),
        data_(matrix.is_pointer_array ? static_cast<void* const*>(matrix.data)[batch] : matrix.data),
        start_(matrix.offset + batch * matrix.batch_stride) {}

  __device__ bool exists() const { return data_ != nullptr; }
  __device__ Real get(int row, int column) const {
    return conjugate_if(matrix_.is_conjugated, load<Real>(data_, matrix_.type, index(row, column)));
  }
  __device__ void set(int row, int column, Real value) const {
    store(data_, matrix_.type, index(row, column), conjugate_if(matrix_.is_conjugated, value));
  }

  template <typename Element>
  __device__ const Element* address(int row, int column) const {
    return static_cast<const Element*>(data_) + index(row, column);
  }

 private:
  __device__ long long index(int row, int column) const {
    return start_ + row * matrix_.row_stride + column * matrix_.column_stride;
  }

  const Matrix& matrix_;
  void* data_;
  long long start_;
};

inline unsigned blocks_for(int count, int per_block) { return (count - 1) / per_block + 1; }

template <typename... Parameters, typename... Arguments>
cudaError_t launch_kernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
                          const Arguments&... arguments) {
  const cudaLaunchConfig_t configuration = {grid, block, 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

// The grid's y counts matrices, and each launch is told the number of its first.
template <typename Operation>
cudaError_t launch_batches(void (*kernel)(Operation, int), unsigned blocks, dim3 block, cudaStream_t stream,
                           const Operation& operation) {
  for (long long first = 0; first < operation.batch_count; first += kMaxGridHeight) {
    const long long left = operation.batch_count - first;
    const dim3 grid(blocks, left < kMaxGridHeight ? left : kMaxGridHeight);
    if (const cudaError_t error = launch_kernel(kernel, grid, block, stream, operation, first)) return error;
  }
  return cudaSuccess;
}

}  // namespace wavecc::blas
