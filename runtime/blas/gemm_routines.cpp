// cuBLAS: the matrix products, all of which are one product with more or fewer options.
#include "runtime/blas/call.h"

using namespace wavecc::blas;

namespace {

struct Operand {
  const void* data;
  cudaDataType type;
  int leading_dimension;
  long long batch_stride = 0;
  bool is_pointer_array = false;

  Matrix as(cublasOperation_t operation, int rows, int columns) const {
    Matrix matrix = matrix_operand(operation, data, type, rows, columns, leading_dimension);
    matrix.batch_stride = batch_stride;
    matrix.is_pointer_array = is_pointer_array;
    return matrix;
  }
};

Operand batch_at(const void* const* pointers, cudaDataType type, int leading_dimension) {
  return {static_cast<const void*>(pointers), type, leading_dimension, 0, true};
}

cublasStatus_t multiply(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
                        const void* alpha, const Operand& a, const Operand& b, const void* beta, const Operand& c,
                        int batch_count, cublasComputeType_t compute) {
  return call(handle, [&] {
    require(batch_count >= 0);
    Gemm gemm = {.m = m, .n = n, .k = k, .batch_count = batch_count};
    gemm.a = a.as(transa, m, k);
    gemm.b = b.as(transb, k, n);
    gemm.c = gemm.d = c.as(CUBLAS_OP_N, m, n);
    const cudaDataType scalar_type = check_gemm_types(compute, a.type, b.type, c.type);
    if (m == 0 || n == 0 || batch_count == 0) return;
    require(c.data != nullptr);
    gemm.alpha = read_scalar(*handle, alpha, scalar_type);
    gemm.beta = read_scalar(*handle, beta, scalar_type);
    require_success(launch(gemm, handle->stream));
  });
}

}  // namespace

#define PRODUCT cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

cublasStatus_t cublasGemmEx(PRODUCT, const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                            cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  return multiply(handle, transa, transb, m, n, k, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, 1,
                  compute);
}

cublasStatus_t cublasSgemmEx(PRODUCT, const float* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                             cudaDataType b_type, int ldb, const float* beta, void* c, cudaDataType c_type, int ldc) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasGemmBatchedEx(PRODUCT, const void* alpha, const void* const a[], cudaDataType a_type, int lda,
                                   const void* const b[], cudaDataType b_type, int ldb, const void* beta,
                                   void* const c[], cudaDataType c_type, int ldc, int batch_count,
                                   cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  return multiply(handle, transa, transb, m, n, k, alpha, batch_at(a, a_type, lda), batch_at(b, b_type, ldb), beta,
                  batch_at(c, c_type, ldc), batch_count, compute);
}

cublasStatus_t cublasGemmStridedBatchedEx(PRODUCT, const void* alpha, const void* a, cudaDataType a_type, int lda,
                                          long long stride_a, const void* b, cudaDataType b_type, int ldb,
                                          long long stride_b, const void* beta, void* c, cudaDataType c_type, int ldc,
                                          long long stride_c, int batch_count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return multiply(handle, transa, transb, m, n, k, alpha, {a, a_type, lda, stride_a}, {b, b_type, ldb, stride_b}, beta,
                  {c, c_type, ldc, stride_c}, batch_count, compute);
}

// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type.
#define GEMM_ROUTINES(S, Real, type, compute)                                                                          \
  cublasStatus_t cublas##S##gemm(PRODUCT, const Real* alpha, const Real* a, int lda, const Real* b, int ldb,           \
                                 const Real* beta, Real* c, int ldc) {                                                 \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, type, lda}, {b, type, ldb}, beta, {c, type, ldc}, 1,   \
                    compute);                                                                                          \
  }                                                                                                                    \
  cublasStatus_t cublas##S##gemmBatched(PRODUCT, const Real* alpha, const Real* const a[], int lda,                    \
                                        const Real* const b[], int ldb, const Real* beta, Real* const c[], int ldc,    \
                                        int batch_count) {                                                             \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, type, lda, 0, true}, {b, type, ldb, 0, true}, beta,    \
                    {c, type, ldc, 0, true}, batch_count, compute);                                                    \
  }                                                                                                                    \
  cublasStatus_t cublas##S##gemmStridedBatched(PRODUCT, const Real* alpha, const Real* a, int lda, long long stride_a, \
                                               const Real* b, int ldb, long long stride_b, const Real* beta, Real* c,  \
                                               int ldc, long long stride_c, int batch_count) {                         \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, type, lda, stride_a}, {b, type, ldb, stride_b}, beta,  \
                    {c, type, ldc, stride_c}, batch_count, compute);                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

GEMM_ROUTINES(H, __half, CUDA_R_16F, CUBLAS_COMPUTE_16F)
GEMM_ROUTINES(S, float, CUDA_R_32F, CUBLAS_COMPUTE_32F)
GEMM_ROUTINES(D, double, CUDA_R_64F, CUBLAS_COMPUTE_64F)
