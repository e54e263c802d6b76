// What the library's kernels compute, as plain data that the API fills in and the kernels take by value.
#pragma once

#include <cstdint>

#include "driver_types.h"
#include "library_types.h"

namespace wavecc::blas {

// Element (row, column) of matrix number `batch` is at batch * batch_stride + row * row_stride + column *
// column_stride. So a transpose is a swap of strides, and a vector is a matrix of one column.
struct Matrix {
  void* data = nullptr;
  long long row_stride = 0;
  long long column_stride = 0;
  long long batch_stride = 0;
  cudaDataType type = CUDA_R_32F;
  bool is_pointer_array = false;  // Then `data` holds the address of each matrix of the batch.
  bool is_conjugated = false;
  long long offset = 0;  // Of element (0, 0) in each matrix.
};

// A number that the host knows, or that only the GPU can read.
struct Scalar {
  double value = 0;
  const void* on_device = nullptr;
  cudaDataType type = CUDA_R_32F;
  double imaginary = 0;
  bool is_conjugated = false;
};

// Of a square matrix. Each triangle includes the diagonal.
enum class Part : uint8_t { Whole, Lower, Upper };

enum class Activation { None, Relu, Gelu, GeluGradient };

// d = activation(alpha a b + beta c + bias), where a is m by k and b is k by n. As BLAS requires, a and b are not read
// if alpha is zero, nor c if beta is.
struct Gemm {
  int m = 0;
  int n = 0;
  int k = 0;
  int batch_count = 1;
  Scalar alpha = {};
  Scalar beta = {};
  Matrix a = {};
  Matrix b = {};
  Matrix c = {};
  Matrix d = {};
  Matrix bias = {};
  // The activation's input: written by Gelu if there is one, and read by GeluGradient.
  Matrix auxiliary = {};
  Activation activation = Activation::None;
  Part part = Part::Whole;  // What is written of d.
};

// y = alpha a x + beta y, where a is m by k. Without x, it sums the rows of a.
struct Gemv {
  int m = 0;
  int k = 0;
  int batch_count = 1;
  Scalar alpha = {};
  Scalar beta = {};
  Matrix a = {};
  Matrix x = {};
  Matrix y = {};
};

// Of vectors of any floating type. An index counts from 1.
struct Reduction {
  enum class Kind { Dot, AbsoluteSum, Norm, IndexOfLargest, IndexOfSmallest };

  Kind kind = Kind::Dot;
  int n = 0;
  Matrix x = {};
  Matrix y = {};
  void* result = nullptr;  // Where the GPU can write.
  cudaDataType result_type = CUDA_R_32F;
};

// Sizes are positive, but for k and a reduction's n, which may be zero.
cudaError_t launch(const Gemm& gemm, cudaStream_t stream);
// For complex numbers, and for floats and doubles where there are too few tiles to fill the GPU. It has no epilogue.
cudaError_t launch_plain(const Gemm& gemm, cudaStream_t stream);
cudaError_t launch(const Gemv& gemv, cudaStream_t stream);
cudaError_t launch(const Reduction& reduction, cudaStream_t stream);

}  // namespace wavecc::blas
