// cuBLAS: the matrix products, all of which are one product with more or fewer options.
#include <type_traits>

#include "runtime/blas/call.h"

using namespace wavecc::blas;

namespace {

struct Operand {
  const void* data;
  cudaDataType type;
  long long leading_dimension;
  long long batch_stride = 0;
  bool is_pointer_array = false;

  Matrix as(cublasOperation_t operation, int rows, int columns) const {
    Matrix matrix = matrix_operand(operation, data, type, rows, columns, leading_dimension);
    matrix.batch_stride = batch_stride;
    matrix.is_pointer_array = is_pointer_array;
    return matrix;
  }
};

Operand batch_at(const void* pointers, cudaDataType type, long long leading_dimension) {
  return {pointers, type, leading_dimension, 0, true};
}

cublasStatus_t multiply(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, long long rows,
                        long long columns, long long depth, const void* alpha, const Operand& a, const Operand& b,
                        const void* beta, const Operand& c, long long count, cublasComputeType_t compute) {
  return call(handle, [&] {
    const Size m = rows, n = columns, k = depth, batch_count = count;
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

template <typename T>
constexpr cudaDataType kType = std::is_same_v<T, __half>      ? CUDA_R_16F
                               : std::is_same_v<T, float>     ? CUDA_R_32F
                               : std::is_same_v<T, double>    ? CUDA_R_64F
                               : std::is_same_v<T, cuComplex> ? CUDA_C_32F
                                                              : CUDA_C_64F;
template <typename T>
constexpr cublasComputeType_t kCompute = kType<T> == CUDA_R_16F                             ? CUBLAS_COMPUTE_16F
                                         : kType<T> == CUDA_R_32F || kType<T> == CUDA_C_32F ? CUBLAS_COMPUTE_32F
                                                                                            : CUBLAS_COMPUTE_64F;

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T and Int are types.
#define GEMM_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                          \
  cublasStatus_t cublas##S##gemm##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, \
                                    Int n, Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb,           \
                                    const T* beta, T* c, Int ldc) {                                                   \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, kType<T>, lda}, {b, kType<T>, ldb}, beta,             \
                    {c, kType<T>, ldc}, 1, kCompute<T>);                                                              \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gemmBatched##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                           Int m, Int n, Int k, const T* alpha, const T* const a[], Int lda,          \
                                           const T* const b[], Int ldb, const T* beta, T* const c[], Int ldc,         \
                                           Int batchCount) {                                                          \
    return multiply(handle, transa, transb, m, n, k, alpha, batch_at(a, kType<T>, lda), batch_at(b, kType<T>, ldb),   \
                    beta, batch_at(c, kType<T>, ldc), batchCount, kCompute<T>);                                       \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gemmStridedBatched##w(                                                                    \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k, const T* alpha, \
      const T* a, Int lda, long long strideA, const T* b, Int ldb, long long strideB, const T* beta, T* c, Int ldc,   \
      long long strideC, Int batchCount) {                                                                            \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, kType<T>, lda, strideA}, {b, kType<T>, ldb, strideB}, \
                    beta, {c, kType<T>, ldc, strideC}, batchCount, kCompute<T>);                                      \
  }

#define COMPLEX_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                      \
  cublasStatus_t cublas##S##gemm3m##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,     \
                                      Int m, Int n, Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb, \
                                      const T* beta, T* c, Int ldc) {                                                \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, kType<T>, lda}, {b, kType<T>, ldb}, beta,            \
                    {c, kType<T>, ldc}, 1, kCompute<T>);                                                             \
  }

#define EX_ROUTINES(Int, w)                                                                                           \
  cublasStatus_t cublasSgemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,   \
                                  Int n, Int k, const float* alpha, const void* a, cudaDataType aType, Int lda,       \
                                  const void* b, cudaDataType bType, Int ldb, const float* beta, void* c,             \
                                  cudaDataType cType, Int ldc) {                                                      \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc},  \
                    1, CUBLAS_COMPUTE_32F);                                                                           \
  }                                                                                                                   \
  cublasStatus_t cublasCgemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,   \
                                  Int n, Int k, const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,   \
                                  const void* b, cudaDataType bType, Int ldb, const cuComplex* beta, void* c,         \
                                  cudaDataType cType, Int ldc) {                                                      \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc},  \
                    1, CUBLAS_COMPUTE_32F);                                                                           \
  }                                                                                                                   \
  cublasStatus_t cublasGemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,    \
                                 Int n, Int k, const void* alpha, const void* a, cudaDataType aType, Int lda,         \
                                 const void* b, cudaDataType bType, Int ldb, const void* beta, void* c,               \
                                 cudaDataType cType, Int ldc, cublasComputeType_t compute, cublasGemmAlgo_t) {        \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc},  \
                    1, compute);                                                                                      \
  }                                                                                                                   \
  cublasStatus_t cublasGemmBatchedEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,    \
                                        Int m, Int n, Int k, const void* alpha, const void* const a[],                \
                                        cudaDataType aType, Int lda, const void* const b[], cudaDataType bType,       \
                                        Int ldb, const void* beta, void* const c[], cudaDataType cType, Int ldc,      \
                                        Int batchCount, cublasComputeType_t compute, cublasGemmAlgo_t) {              \
    return multiply(handle, transa, transb, m, n, k, alpha, batch_at(a, aType, lda), batch_at(b, bType, ldb), beta,   \
                    batch_at(c, cType, ldc), batchCount, compute);                                                    \
  }                                                                                                                   \
  cublasStatus_t cublasGemmStridedBatchedEx##w(                                                                       \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k,                 \
      const void* alpha, const void* a, cudaDataType aType, Int lda, long long strideA, const void* b,                \
      cudaDataType bType, Int ldb, long long strideB, const void* beta, void* c, cudaDataType cType, Int ldc,         \
      long long strideC, Int batchCount, cublasComputeType_t compute, cublasGemmAlgo_t) {                             \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda, strideA}, {b, bType, ldb, strideB}, beta, \
                    {c, cType, ldc, strideC}, batchCount, compute);                                                   \
  }

// NOLINTEND(bugprone-macro-parentheses)
__WAVECC_BLAS_GEMM(GEMM_ROUTINES)
__WAVECC_BLAS_COMPLEX(COMPLEX_ROUTINES)
__WAVECC_BLAS_EX(EX_ROUTINES)
