// The frame round every cuBLAS function, and the checks that cuBLAS and cuBLASLt share.
#pragma once

#include <climits>

#include "cublas_v2.h"
#include "runtime/blas/operations.h"
#include "runtime/numerics/failure.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int multiprocessors_wanted = 0;  // Only a hint.
};

namespace wavecc::blas {

using Failure = numerics::Refusal<cublasStatus_t>;

inline void require(bool condition, cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE) {
  if (!condition) throw Failure{status};
}

inline void require_success(cudaError_t error) { numerics::check(error); }

// A size or a count, from either form of a routine. The kernels count in 32 bits, but address in 64.
class Size {
 public:
  Size(long long value) : value_(static_cast<int>(value)) {
    if (value > INT_MAX) numerics::refuse_unimplemented("a size above 2^31 - 1 in cuBLAS", CUBLAS_STATUS_NOT_SUPPORTED);
    if (value < 0) value_ = -1;
  }
  operator int() const { return value_; }

 private:
  int value_;
};

template <typename Body>
cublasStatus_t call(const Body& body) noexcept {
  return numerics::status_of<cublasStatus_t>(
      {CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_EXECUTION_FAILED}, body);
}

template <typename Body>
cublasStatus_t call(const void* handle, const Body& body) noexcept {
  return handle == nullptr ? CUBLAS_STATUS_NOT_INITIALIZED : call(body);
}

Scalar read_scalar(bool is_on_device, const void* pointer, cudaDataType type);
Scalar read_scalar(const cublasContext& context, const void* pointer, cudaDataType type);

Matrix transposed(Matrix matrix);
// The matrix that is `rows` by `columns` once `operation` is applied to the column-major one at `data`.
Matrix matrix_operand(cublasOperation_t operation, const void* data, cudaDataType type, long long rows,
                      long long columns, long long leading_dimension);

// The type of alpha and beta. Throws unless there is a kernel for this combination.
cudaDataType check_gemm_types(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c);

}  // namespace wavecc::blas
