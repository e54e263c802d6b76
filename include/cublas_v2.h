/* cuBLAS for real numbers: matrix products, matrix-vector products and the level-1 routines. Link with -lcublas. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#define CUBLAS_API_H_

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 4
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120400

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#else
typedef struct __half __half;
#endif

typedef struct cublasContext* cublasHandle_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2 } cublasOperation_t;

#ifndef __WAVECC_BRIEF_HEADERS__

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;

/* Math modes, algorithms and the FAST compute types permit less precision. Here they get the full precision. */
typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_ALGO0 = 0,
  CUBLAS_GEMM_ALGO23 = 23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP = 100,
  CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

typedef cudaDataType cublasDataType_t;

/* The symbols of the routines that cuBLAS's first API also had. */
#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasIsamax cublasIsamax_v2
#define cublasIsamin cublasIsamin_v2
#define cublasSasum cublasSasum_v2
#define cublasSnrm2 cublasSnrm2_v2
#define cublasSdot cublasSdot_v2
#define cublasSscal cublasSscal_v2
#define cublasSaxpy cublasSaxpy_v2
#define cublasScopy cublasScopy_v2
#define cublasSswap cublasSswap_v2
#define cublasSrot cublasSrot_v2
#define cublasSgemv cublasSgemv_v2
#define cublasSger cublasSger_v2
#define cublasSgemm cublasSgemm_v2
#define cublasStrsm cublasStrsm_v2
#define cublasIdamax cublasIdamax_v2
#define cublasIdamin cublasIdamin_v2
#define cublasDasum cublasDasum_v2
#define cublasDnrm2 cublasDnrm2_v2
#define cublasDdot cublasDdot_v2
#define cublasDscal cublasDscal_v2
#define cublasDaxpy cublasDaxpy_v2
#define cublasDcopy cublasDcopy_v2
#define cublasDswap cublasDswap_v2
#define cublasDrot cublasDrot_v2
#define cublasDgemv cublasDgemv_v2
#define cublasDger cublasDger_v2
#define cublasDgemm cublasDgemm_v2
#define cublasDtrsm cublasDtrsm_v2

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t size);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

#define __WAVECC_VECTOR_COPY int n, int elementSize, const void *x, int incx, void *y, int incy
#define __WAVECC_MATRIX_COPY int rows, int columns, int elementSize, const void *a, int lda, void *b, int ldb
cublasStatus_t cublasSetVector(__WAVECC_VECTOR_COPY);
cublasStatus_t cublasGetVector(__WAVECC_VECTOR_COPY);
cublasStatus_t cublasSetVectorAsync(__WAVECC_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(__WAVECC_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasSetMatrix(__WAVECC_MATRIX_COPY);
cublasStatus_t cublasGetMatrix(__WAVECC_MATRIX_COPY);
cublasStatus_t cublasSetMatrixAsync(__WAVECC_MATRIX_COPY, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(__WAVECC_MATRIX_COPY, cudaStream_t stream);
#undef __WAVECC_VECTOR_COPY
#undef __WAVECC_MATRIX_COPY

/* clang-format off */
#define __WAVECC_PRODUCT cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

#define __WAVECC_GEMM_ROUTINES(S, Real)                                                                             \
  cublasStatus_t cublas##S##gemm(__WAVECC_PRODUCT, const Real* alpha, const Real* a, int lda, const Real* b,        \
                                 int ldb, const Real* beta, Real* c, int ldc);                                      \
  cublasStatus_t cublas##S##gemmBatched(__WAVECC_PRODUCT, const Real* alpha, const Real* const a[], int lda,        \
                                        const Real* const b[], int ldb, const Real* beta, Real* const c[], int ldc, \
                                        int batchCount);                                                            \
  cublasStatus_t cublas##S##gemmStridedBatched(__WAVECC_PRODUCT, const Real* alpha, const Real* a, int lda,         \
                                               long long strideA, const Real* b, int ldb, long long strideB,        \
                                               const Real* beta, Real* c, int ldc, long long strideC, int batchCount);

#define __WAVECC_VECTOR_ROUTINES(S, s, Real)                                                                        \
  cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const Real* x, int incx, int* result);              \
  cublasStatus_t cublasI##s##amin(cublasHandle_t handle, int n, const Real* x, int incx, int* result);              \
  cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const Real* x, int incx, Real* result);              \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const Real* x, int incx, Real* result);              \
  cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const Real* x, int incx, const Real* y, int incy,     \
                                Real* result);                                                                      \
  cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const Real* alpha, Real* x, int incx);               \
  cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const Real* alpha, const Real* x, int incx, Real* y, \
                                 int incy);                                                                         \
  cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const Real* x, int incx, Real* y, int incy);         \
  cublasStatus_t cublas##S##swap(cublasHandle_t handle, int n, Real* x, int incx, Real* y, int incy);               \
  cublasStatus_t cublas##S##rot(cublasHandle_t handle, int n, Real* x, int incx, Real* y, int incy, const Real* c,  \
                                const Real* sine);                                                                  \
  cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const Real* alpha,   \
                                 const Real* a, int lda, const Real* x, int incx, const Real* beta, Real* y,        \
                                 int incy);                                                                         \
  cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const Real* alpha, const Real* x, int incx,    \
                                const Real* y, int incy, Real* a, int lda);                                         \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,  \
                                 int n, const Real* alpha, const Real* a, int lda, const Real* beta, const Real* b, \
                                 int ldb, Real* c, int ldc);

#define __WAVECC_SOLVE(Real)                                                                                        \
  cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t trans,                     \
  cublasDiagType_t diagonal, int m, int n, const Real* alpha

#define __WAVECC_SOLVE_ROUTINES(S, Real)                                                                            \
  cublasStatus_t cublas##S##trsm(__WAVECC_SOLVE(Real), const Real* a, int lda, Real* b, int ldb);                   \
  cublasStatus_t cublas##S##trsmBatched(__WAVECC_SOLVE(Real), const Real* const a[], int lda, Real* const b[],      \
                                        int ldb, int batchCount);

__WAVECC_SOLVE_ROUTINES(S, float)
__WAVECC_SOLVE_ROUTINES(D, double)
__WAVECC_GEMM_ROUTINES(H, __half)
__WAVECC_GEMM_ROUTINES(S, float)
__WAVECC_GEMM_ROUTINES(D, double)
__WAVECC_VECTOR_ROUTINES(S, s, float)
__WAVECC_VECTOR_ROUTINES(D, d, double)

#define __WAVECC_EX(Scalar)                                                                                         \
  __WAVECC_PRODUCT, const Scalar* alpha, const void* a, cudaDataType aType, int lda, const void* b,                 \
  cudaDataType bType, int ldb, const Scalar* beta, void* c, cudaDataType cType, int ldc
#define __WAVECC_BATCHED_EX                                                                                         \
  __WAVECC_PRODUCT, const void* alpha, const void* const a[], cudaDataType aType, int lda, const void* const b[],   \
  cudaDataType bType, int ldb, const void* beta, void* const c[], cudaDataType cType, int ldc, int batchCount
#define __WAVECC_STRIDED_EX                                                                                         \
  __WAVECC_PRODUCT, const void* alpha, const void* a, cudaDataType aType, int lda, long long strideA,               \
  const void* b, cudaDataType bType, int ldb, long long strideB, const void* beta, void* c, cudaDataType cType,     \
  int ldc, long long strideC, int batchCount
/* clang-format on */

cublasStatus_t cublasSgemmEx(__WAVECC_EX(float));
cublasStatus_t cublasGemmEx(__WAVECC_EX(void), cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmBatchedEx(__WAVECC_BATCHED_EX, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(__WAVECC_STRIDED_EX, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
}

/* Before CUDA 11 the compute type was a data type. */
inline cublasComputeType_t __wavecc_compute_type(cudaDataType type) {
  if (type == CUDA_R_16F) return CUBLAS_COMPUTE_16F;
  if (type == CUDA_R_64F) return CUBLAS_COMPUTE_64F;
  if (type == CUDA_R_32I) return CUBLAS_COMPUTE_32I;
  return type == CUDA_R_32F ? CUBLAS_COMPUTE_32F : cublasComputeType_t();
}

inline cublasStatus_t cublasGemmEx(__WAVECC_EX(void), cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType, ldc,
                      __wavecc_compute_type(compute), algorithm);
}

inline cublasStatus_t cublasGemmBatchedEx(__WAVECC_BATCHED_EX, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType, ldc,
                             batchCount, __wavecc_compute_type(compute), algorithm);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(__WAVECC_STRIDED_EX, cudaDataType compute,
                                                 cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, strideA, b, bType, ldb,
                                    strideB, beta, c, cType, ldc, strideC, batchCount, __wavecc_compute_type(compute),
                                    algorithm);
}
#endif

#endif
#endif
