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

template <typename T>
Operand batch_at(T* const* pointers, cudaDataType type, long long leading_dimension) {
  return {static_cast<const void*>(pointers), type, leading_dimension, 0, true};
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

// A group is a batch with sizes and factors of its own. The lists of addresses, on the device, run through them all.
template <typename Int>
struct Groups {
  const cublasOperation_t *transa, *transb;
  const Int *m, *n, *k, *lda, *ldb, *ldc;
  Int count;
  const Int* sizes;
};

template <typename Int>
cublasStatus_t multiply_groups(cublasHandle_t handle, const Groups<Int>& groups, const void* alphas,
                               const void* const* a, cudaDataType a_type, const void* const* b, cudaDataType b_type,
                               const void* betas, const void* const* c, cudaDataType c_type,
                               cublasComputeType_t compute) {
  return call(handle, [&] {
    require(groups.count >= 0);
    require(handle->pointer_mode == CUBLAS_POINTER_MODE_HOST, CUBLAS_STATUS_NOT_SUPPORTED);  // As in NVIDIA's.
    const cudaDataType scalar_type = check_gemm_types(compute, a_type, b_type, c_type);
    require(scalar_type == CUDA_R_32F || scalar_type == CUDA_R_64F, CUBLAS_STATUS_NOT_SUPPORTED);
    const size_t bytes = scalar_type == CUDA_R_32F ? sizeof(float) : sizeof(double);
    for (Int group = 0, first = 0; group < groups.count; first += groups.sizes[group++]) {
      const cublasStatus_t status = multiply(
          handle, groups.transa[group], groups.transb[group], groups.m[group], groups.n[group], groups.k[group],
          static_cast<const char*>(alphas) + group * bytes, batch_at(a + first, a_type, groups.lda[group]),
          batch_at(b + first, b_type, groups.ldb[group]), static_cast<const char*>(betas) + group * bytes,
          batch_at(c + first, c_type, groups.ldc[group]), groups.sizes[group], compute);
      require(status == CUBLAS_STATUS_SUCCESS, status);
    }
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

#define EX_ROUTINES(Int, w)                                                                                            \
  cublasStatus_t cublasSgemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,    \
                                  Int n, Int k, const float* alpha, const void* a, cudaDataType aType, Int lda,        \
                                  const void* b, cudaDataType bType, Int ldb, const float* beta, void* c,              \
                                  cudaDataType cType, Int ldc) {                                                       \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc},   \
                    1, CUBLAS_COMPUTE_32F);                                                                            \
  }                                                                                                                    \
  cublasStatus_t cublasCgemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,    \
                                  Int n, Int k, const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,    \
                                  const void* b, cudaDataType bType, Int ldb, const cuComplex* beta, void* c,          \
                                  cudaDataType cType, Int ldc) {                                                       \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc},   \
                    1, CUBLAS_COMPUTE_32F);                                                                            \
  }                                                                                                                    \
  cublasStatus_t cublasGemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,     \
                                 Int n, Int k, const void* alpha, const void* a, cudaDataType aType, Int lda,          \
                                 const void* b, cudaDataType bType, Int ldb, const void* beta, void* c,                \
                                 cudaDataType cType, Int ldc, cublasComputeType_t compute, cublasGemmAlgo_t) {         \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc},   \
                    1, compute);                                                                                       \
  }                                                                                                                    \
  cublasStatus_t cublasGemmBatchedEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,     \
                                        Int m, Int n, Int k, const void* alpha, const void* const a[],                 \
                                        cudaDataType aType, Int lda, const void* const b[], cudaDataType bType,        \
                                        Int ldb, const void* beta, void* const c[], cudaDataType cType, Int ldc,       \
                                        Int batchCount, cublasComputeType_t compute, cublasGemmAlgo_t) {               \
    return multiply(handle, transa, transb, m, n, k, alpha, batch_at(a, aType, lda), batch_at(b, bType, ldb), beta,    \
                    batch_at(c, cType, ldc), batchCount, compute);                                                     \
  }                                                                                                                    \
  cublasStatus_t cublasGemmStridedBatchedEx##w(                                                                        \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k,                  \
      const void* alpha, const void* a, cudaDataType aType, Int lda, long long strideA, const void* b,                 \
      cudaDataType bType, Int ldb, long long strideB, const void* beta, void* c, cudaDataType cType, Int ldc,          \
      long long strideC, Int batchCount, cublasComputeType_t compute, cublasGemmAlgo_t) {                              \
    return multiply(handle, transa, transb, m, n, k, alpha, {a, aType, lda, strideA}, {b, bType, ldb, strideB}, beta,  \
                    {c, cType, ldc, strideC}, batchCount, compute);                                                    \
  }                                                                                                                    \
  cublasStatus_t cublasGemmGroupedBatchedEx##w(                                                                        \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[], const Int m[],        \
      const Int n[], const Int k[], const void* alpha, const void* const a[], cudaDataType aType, const Int lda[],     \
      const void* const b[], cudaDataType bType, const Int ldb[], const void* beta, void* const c[],                   \
      cudaDataType cType, const Int ldc[], Int groupCount, const Int groupSizes[], cublasComputeType_t compute) {      \
    return multiply_groups(handle, Groups<Int>{transa, transb, m, n, k, lda, ldb, ldc, groupCount, groupSizes}, alpha, \
                           a, aType, b, bType, beta, c, cType, compute);                                               \
  }                                                                                                                    \
  cublasStatus_t cublasSgemmGroupedBatched##w(                                                                         \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[], const Int m[],        \
      const Int n[], const Int k[], const float alpha[], const float* const a[], const Int lda[],                      \
      const float* const b[], const Int ldb[], const float beta[], float* const c[], const Int ldc[], Int groupCount,  \
      const Int groupSizes[]) {                                                                                        \
    return multiply_groups(handle, Groups<Int>{transa, transb, m, n, k, lda, ldb, ldc, groupCount, groupSizes}, alpha, \
                           reinterpret_cast<const void* const*>(a), kType<float>,                                      \
                           reinterpret_cast<const void* const*>(b), kType<float>, beta,                                \
                           reinterpret_cast<const void* const*>(c), kType<float>, kCompute<float>);                    \
  }                                                                                                                    \
  cublasStatus_t cublasDgemmGroupedBatched##w(                                                                         \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[], const Int m[],        \
      const Int n[], const Int k[], const double alpha[], const double* const a[], const Int lda[],                    \
      const double* const b[], const Int ldb[], const double beta[], double* const c[], const Int ldc[],               \
      Int groupCount, const Int groupSizes[]) {                                                                        \
    return multiply_groups(handle, Groups<Int>{transa, transb, m, n, k, lda, ldb, ldc, groupCount, groupSizes}, alpha, \
                           reinterpret_cast<const void* const*>(a), kType<double>,                                     \
                           reinterpret_cast<const void* const*>(b), kType<double>, beta,                               \
                           reinterpret_cast<const void* const*>(c), kType<double>, kCompute<double>);                  \
  }                                                                                                                    \
  cublasStatus_t cublasCgemm3mEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,  \
                                    Int n, Int k, const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,  \
                                    const void* b, cudaDataType bType, Int ldb, const cuComplex* beta, void* c,        \
                                    cudaDataType cType, Int ldc) {                                                     \
    return cublasCgemmEx##w(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType,      \
                            ldc);                                                                                      \
  }                                                                                                                    \
  cublasStatus_t cublasCgemm3mBatched##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,    \
                                         Int m, Int n, Int k, const cuComplex* alpha, const cuComplex* const a[],      \
                                         Int lda, const cuComplex* const b[], Int ldb, const cuComplex* beta,          \
                                         cuComplex* const c[], Int ldc, Int batchCount) {                              \
    return cublasCgemmBatched##w(handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, batchCount);    \
  }                                                                                                                    \
  cublasStatus_t cublasCgemm3mStridedBatched##w(                                                                       \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k,                  \
      const cuComplex* alpha, const cuComplex* a, Int lda, long long strideA, const cuComplex* b, Int ldb,             \
      long long strideB, const cuComplex* beta, cuComplex* c, Int ldc, long long strideC, Int batchCount) {            \
    return cublasCgemmStridedBatched##w(handle, transa, transb, m, n, k, alpha, a, lda, strideA, b, ldb, strideB,      \
                                        beta, c, ldc, strideC, batchCount);                                            \
  }

// NOLINTEND(bugprone-macro-parentheses)
__WAVECC_BLAS_GEMM(GEMM_ROUTINES)
__WAVECC_BLAS_COMPLEX(COMPLEX_ROUTINES)
__WAVECC_BLAS_EX(EX_ROUTINES)
