/* hipBLAS, as a face over cuBLAS. Link with -lhipblas. Its enumerations have cuBLAS's numbers. */
#pragma once

#include "../cublas_v2.h"
#include "../hip/hip_complex.h"
#include "../hip/hip_runtime_api.h"
#include "../wavecc/hip/blas_names.h"

#define hipblasVersionMajor 2
#define hipblasVersionMinor 3

#define hipblasHandle_t cublasHandle_t
#define hipblasOperation_t cublasOperation_t
#define hipblasStatus_t cublasStatus_t
#define hipblasPointerMode_t cublasPointerMode_t
#define hipblasAtomicsMode_t cublasAtomicsMode_t
#define hipblasFillMode_t cublasFillMode_t
#define hipblasDiagType_t cublasDiagType_t
#define hipblasSideMode_t cublasSideMode_t
#define hipblasMath_t cublasMath_t
#define hipblasGemmAlgo_t cublasGemmAlgo_t
#define hipblasComputeType_t cublasComputeType_t
#define hipblasDatatype_t cudaDataType

typedef hipComplex hipblasComplex;
typedef hipDoubleComplex hipblasDoubleComplex;

#define HIPBLAS_ATOMICS_ALLOWED CUBLAS_ATOMICS_ALLOWED
#define HIPBLAS_ATOMICS_NOT_ALLOWED CUBLAS_ATOMICS_NOT_ALLOWED
#define HIPBLAS_COMPUTE_16F CUBLAS_COMPUTE_16F
#define HIPBLAS_COMPUTE_16F_PEDANTIC CUBLAS_COMPUTE_16F_PEDANTIC
#define HIPBLAS_COMPUTE_32F CUBLAS_COMPUTE_32F
#define HIPBLAS_COMPUTE_32F_FAST_16BF CUBLAS_COMPUTE_32F_FAST_16BF
#define HIPBLAS_COMPUTE_32F_FAST_16F CUBLAS_COMPUTE_32F_FAST_16F
#define HIPBLAS_COMPUTE_32F_FAST_TF32 CUBLAS_COMPUTE_32F_FAST_TF32
#define HIPBLAS_COMPUTE_32F_PEDANTIC CUBLAS_COMPUTE_32F_PEDANTIC
#define HIPBLAS_COMPUTE_32I CUBLAS_COMPUTE_32I
#define HIPBLAS_COMPUTE_32I_PEDANTIC CUBLAS_COMPUTE_32I_PEDANTIC
#define HIPBLAS_COMPUTE_64F CUBLAS_COMPUTE_64F
#define HIPBLAS_COMPUTE_64F_PEDANTIC CUBLAS_COMPUTE_64F_PEDANTIC
#define HIPBLAS_DEFAULT_MATH CUBLAS_DEFAULT_MATH
#define HIPBLAS_DIAG_NON_UNIT CUBLAS_DIAG_NON_UNIT
#define HIPBLAS_DIAG_UNIT CUBLAS_DIAG_UNIT
#define HIPBLAS_FILL_MODE_FULL CUBLAS_FILL_MODE_FULL
#define HIPBLAS_FILL_MODE_LOWER CUBLAS_FILL_MODE_LOWER
#define HIPBLAS_FILL_MODE_UPPER CUBLAS_FILL_MODE_UPPER
#define HIPBLAS_GEMM_DEFAULT CUBLAS_GEMM_DEFAULT
#define HIPBLAS_GEMM_DEFAULT_TENSOR_OP CUBLAS_GEMM_DEFAULT_TENSOR_OP
#define HIPBLAS_OP_C CUBLAS_OP_C
#define HIPBLAS_OP_HERMITAN CUBLAS_OP_HERMITAN
#define HIPBLAS_OP_N CUBLAS_OP_N
#define HIPBLAS_OP_T CUBLAS_OP_T
#define HIPBLAS_PEDANTIC_MATH CUBLAS_PEDANTIC_MATH
#define HIPBLAS_POINTER_MODE_DEVICE CUBLAS_POINTER_MODE_DEVICE
#define HIPBLAS_POINTER_MODE_HOST CUBLAS_POINTER_MODE_HOST
#define HIPBLAS_SIDE_LEFT CUBLAS_SIDE_LEFT
#define HIPBLAS_SIDE_RIGHT CUBLAS_SIDE_RIGHT
#define HIPBLAS_STATUS_ALLOC_FAILED CUBLAS_STATUS_ALLOC_FAILED
#define HIPBLAS_STATUS_ARCH_MISMATCH CUBLAS_STATUS_ARCH_MISMATCH
#define HIPBLAS_STATUS_EXECUTION_FAILED CUBLAS_STATUS_EXECUTION_FAILED
#define HIPBLAS_STATUS_INTERNAL_ERROR CUBLAS_STATUS_INTERNAL_ERROR
#define HIPBLAS_STATUS_INVALID_VALUE CUBLAS_STATUS_INVALID_VALUE
#define HIPBLAS_STATUS_LICENSE_ERROR CUBLAS_STATUS_LICENSE_ERROR
#define HIPBLAS_STATUS_MAPPING_ERROR CUBLAS_STATUS_MAPPING_ERROR
#define HIPBLAS_STATUS_NOT_INITIALIZED CUBLAS_STATUS_NOT_INITIALIZED
#define HIPBLAS_STATUS_NOT_SUPPORTED CUBLAS_STATUS_NOT_SUPPORTED
#define HIPBLAS_STATUS_SUCCESS CUBLAS_STATUS_SUCCESS
#define HIPBLAS_TENSOR_OP_MATH CUBLAS_TENSOR_OP_MATH
#define HIPBLAS_TF32_TENSOR_OP_MATH CUBLAS_TF32_TENSOR_OP_MATH
#define HIPBLAS_R_16F CUDA_R_16F
#define HIPBLAS_R_16B CUDA_R_16BF
#define HIPBLAS_R_32F CUDA_R_32F
#define HIPBLAS_R_64F CUDA_R_64F
#define HIPBLAS_R_8I CUDA_R_8I
#define HIPBLAS_R_32I CUDA_R_32I
#define HIPBLAS_C_32F CUDA_C_32F
#define HIPBLAS_C_64F CUDA_C_64F

#ifndef __WAVECC_BRIEF_HEADERS__

static __inline__ const char* hipblasStatusToString(hipblasStatus_t status) {
  switch (status) {
    case HIPBLAS_STATUS_ALLOC_FAILED:
      return "HIPBLAS_STATUS_ALLOC_FAILED";
    case HIPBLAS_STATUS_ARCH_MISMATCH:
      return "HIPBLAS_STATUS_ARCH_MISMATCH";
    case HIPBLAS_STATUS_EXECUTION_FAILED:
      return "HIPBLAS_STATUS_EXECUTION_FAILED";
    case HIPBLAS_STATUS_INTERNAL_ERROR:
      return "HIPBLAS_STATUS_INTERNAL_ERROR";
    case HIPBLAS_STATUS_INVALID_VALUE:
      return "HIPBLAS_STATUS_INVALID_VALUE";
    case HIPBLAS_STATUS_MAPPING_ERROR:
      return "HIPBLAS_STATUS_MAPPING_ERROR";
    case HIPBLAS_STATUS_NOT_INITIALIZED:
      return "HIPBLAS_STATUS_NOT_INITIALIZED";
    case HIPBLAS_STATUS_NOT_SUPPORTED:
      return "HIPBLAS_STATUS_NOT_SUPPORTED";
    case HIPBLAS_STATUS_SUCCESS:
      return "HIPBLAS_STATUS_SUCCESS";
    default:
      return "HIPBLAS_STATUS_UNKNOWN";
  }
}

/* A half is its bits, unless the program asks for HIP's type. */
#if defined(HIPBLAS_USE_HIP_HALF) && defined(__cplusplus)
typedef __half hipblasHalf;
#else
typedef unsigned short hipblasHalf;
#endif

/* clang-format off */
#define __WAVECC_HALF_PRODUCT hipblasHandle_t handle, hipblasOperation_t transa, hipblasOperation_t transb, int m, int n, int k, const void* alpha
static __inline__ hipblasStatus_t hipblasHgemm(__WAVECC_HALF_PRODUCT, const void* a, int lda, const void* b, int ldb,
                                               const void* beta, void* c, int ldc) {
  return cublasHgemm(handle, transa, transb, m, n, k, (const __half*)alpha, (const __half*)a, lda, (const __half*)b, ldb,
                     (const __half*)beta, (__half*)c, ldc);
}
static __inline__ hipblasStatus_t hipblasHgemmBatched(__WAVECC_HALF_PRODUCT, const void* a, int lda, const void* b, int ldb,
                                                      const void* beta, const void* c, int ldc, int count) {
  return cublasHgemmBatched(handle, transa, transb, m, n, k, (const __half*)alpha, (const __half* const*)a, lda,
                            (const __half* const*)b, ldb, (const __half*)beta, (__half* const*)c, ldc, count);
}
static __inline__ hipblasStatus_t hipblasHgemmStridedBatched(__WAVECC_HALF_PRODUCT, const void* a, int lda, long long strideA,
                                                             const void* b, int ldb, long long strideB, const void* beta,
                                                             void* c, int ldc, long long strideC, int count) {
  return cublasHgemmStridedBatched(handle, transa, transb, m, n, k, (const __half*)alpha, (const __half*)a, lda, strideA,
                                   (const __half*)b, ldb, strideB, (const __half*)beta, (__half*)c, ldc, strideC, count);
}
#undef __WAVECC_HALF_PRODUCT
/* clang-format on */

#endif
