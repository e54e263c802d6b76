// Checks arguments, and turns them into operands.
#include "runtime/blas/call.h"

#include <algorithm>
#include <utility>

namespace wavecc::blas {

Scalar read_scalar(bool is_on_device, const void* pointer, cudaDataType type) {
  require(pointer != nullptr);
  if (is_on_device) return {0, pointer, type};
  if (type == CUDA_R_16F) return {__half2float(*static_cast<const __half*>(pointer))};
  if (type == CUDA_R_16BF) return {__bfloat162float(*static_cast<const __nv_bfloat16*>(pointer))};
  if (type == CUDA_R_32I) return {static_cast<double>(*static_cast<const int*>(pointer))};
  const auto* floats = static_cast<const float*>(pointer);
  const auto* doubles = static_cast<const double*>(pointer);
  if (type == CUDA_C_32F) return {.value = floats[0], .imaginary = floats[1]};
  if (type == CUDA_C_64F) return {.value = doubles[0], .imaginary = doubles[1]};
  return {type == CUDA_R_32F ? *floats : *doubles};
}

Scalar read_scalar(const cublasContext& context, const void* pointer, cudaDataType type) {
  return read_scalar(context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE, pointer, type);
}

Matrix transposed(Matrix matrix) {
  std::swap(matrix.row_stride, matrix.column_stride);
  return matrix;
}

Matrix matrix_operand(cublasOperation_t operation, const void* data, cudaDataType type, long long rows,
                      long long columns, long long leading_dimension) {
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
  require(rows >= 0 && columns >= 0 && leading_dimension >= std::max(1LL, operation == CUBLAS_OP_N ? rows : columns));
  const Matrix stored = {const_cast<void*>(data), 1, leading_dimension, 0, type, false, operation == CUBLAS_OP_C};
  return operation == CUBLAS_OP_N ? stored : transposed(stored);
}

cudaDataType check_gemm_types(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c) {
  const auto only_if = [&](bool is_supported, cudaDataType scalar) {
    require(is_supported && a == b, CUBLAS_STATUS_NOT_SUPPORTED);
    return scalar;
  };
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return only_if(a == CUDA_R_16F && c == a, a);
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      return only_if((a == CUDA_R_64F || a == CUDA_C_64F) && c == a, a);
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      return only_if(a == CUDA_R_8I && c == CUDA_R_32I, c);
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
      if (a == CUDA_C_32F) return only_if(c == a, a);
      return only_if((a == CUDA_R_32F || a == CUDA_R_16F || a == CUDA_R_16BF) && (c == a || c == CUDA_R_32F),
                     CUDA_R_32F);
  }
  throw Failure{CUBLAS_STATUS_NOT_SUPPORTED};
}

}  // namespace wavecc::blas
