/* cuBLAS's routines. A family is declared once for all its types, and in its 32-bit and 64-bit forms. */
#pragma once

/* clang-format off */
/* The letter of the type, the same in lower case, the letters of a routine with a real result and of one with a real
   factor, the type, its real part, the type of sizes, and the suffix for that. */
#define __WAVECC_BLAS_REAL_AS(X, Int, w) X(S, s, S, S, float, float, Int, w) X(D, d, D, D, double, double, Int, w)
#define __WAVECC_BLAS_COMPLEX_AS(X, Int, w) \
  X(C, c, Sc, Cs, cuComplex, float, Int, w) X(Z, z, Dz, Zd, cuDoubleComplex, double, Int, w)
#define __WAVECC_BLAS_REAL(X) __WAVECC_BLAS_REAL_AS(X, int, ) __WAVECC_BLAS_REAL_AS(X, int64_t, _64)
#define __WAVECC_BLAS_COMPLEX(X) __WAVECC_BLAS_COMPLEX_AS(X, int, ) __WAVECC_BLAS_COMPLEX_AS(X, int64_t, _64)
#define __WAVECC_BLAS_ALL(X) __WAVECC_BLAS_REAL(X) __WAVECC_BLAS_COMPLEX(X)
#define __WAVECC_BLAS_ALL_NARROW(X) __WAVECC_BLAS_REAL_AS(X, int, ) __WAVECC_BLAS_COMPLEX_AS(X, int, )
#define __WAVECC_BLAS_GEMM(X) \
  __WAVECC_BLAS_ALL(X) X(H, h, H, H, __half, __half, int, ) X(H, h, H, H, __half, __half, int64_t, _64)
/* Sums in floats of 16-bit inputs: the letters, and the type and its code for the inputs and for the result. */
#define __WAVECC_BLAS_MIXED_AS(X, Int, w)                                                                 \
  X(HSH, __half, CUDA_R_16F, __half, CUDA_R_16F, Int, w) X(HSS, __half, CUDA_R_16F, float, CUDA_R_32F, Int, w) \
  X(TST, __nv_bfloat16, CUDA_R_16BF, __nv_bfloat16, CUDA_R_16BF, Int, w)                                  \
  X(TSS, __nv_bfloat16, CUDA_R_16BF, float, CUDA_R_32F, Int, w)
#define __WAVECC_BLAS_MIXED(X) __WAVECC_BLAS_MIXED_AS(X, int, ) __WAVECC_BLAS_MIXED_AS(X, int64_t, _64)
#define __WAVECC_BLAS_EX(X) X(int, ) X(int64_t, _64)
/* clang-format on */

#define __WAVECC_ALL_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                   \
  cublasStatus_t cublasI##s##amax##w(cublasHandle_t handle, Int n, const T* x, Int incx, Int* result);                 \
  cublasStatus_t cublasI##s##amin##w(cublasHandle_t handle, Int n, const T* x, Int incx, Int* result);                 \
  cublasStatus_t cublas##ToReal##asum##w(cublasHandle_t handle, Int n, const T* x, Int incx, Real* result);            \
  cublasStatus_t cublas##ToReal##nrm2##w(cublasHandle_t handle, Int n, const T* x, Int incx, Real* result);            \
  cublasStatus_t cublas##S##scal##w(cublasHandle_t handle, Int n, const T* alpha, T* x, Int incx);                     \
  cublasStatus_t cublas##S##axpy##w(cublasHandle_t handle, Int n, const T* alpha, const T* x, Int incx, T* y,          \
                                    Int incy);                                                                         \
  cublasStatus_t cublas##S##copy##w(cublasHandle_t handle, Int n, const T* x, Int incx, T* y, Int incy);               \
  cublasStatus_t cublas##S##swap##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy);                     \
  cublasStatus_t cublas##S##rot##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy, const Real* cosine,   \
                                   const T* sine);                                                                     \
  cublasStatus_t cublas##S##gemv##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n, const T* alpha,      \
                                    const T* a, Int lda, const T* x, Int incx, const T* beta, T* y, Int incy);         \
  cublasStatus_t cublas##S##gemvBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,               \
                                           const T* alpha, const T* const a[], Int lda, const T* const x[], Int incx,  \
                                           const T* beta, T* const y[], Int incy, Int batchCount);                     \
  cublasStatus_t cublas##S##gemvStridedBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,        \
                                                  const T* alpha, const T* a, Int lda, long long strideA, const T* x,  \
                                                  Int incx, long long strideX, const T* beta, T* y, Int incy,          \
                                                  long long strideY, Int batchCount);                                  \
  cublasStatus_t cublas##S##gbmv##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n, Int kl, Int ku,      \
                                    const T* alpha, const T* a, Int lda, const T* x, Int incx, const T* beta, T* y,    \
                                    Int incy);                                                                         \
  cublasStatus_t cublas##S##symv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* a,   \
                                    Int lda, const T* x, Int incx, const T* beta, T* y, Int incy);                     \
  cublasStatus_t cublas##S##syr##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x,    \
                                   Int incx, T* a, Int lda);                                                           \
  cublasStatus_t cublas##S##syr2##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x,   \
                                    Int incx, const T* y, Int incy, T* a, Int lda);                                    \
  cublasStatus_t cublas##S##trmv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,             \
                                    cublasDiagType_t diagonal, Int n, const T* a, Int lda, T* x, Int incx);            \
  cublasStatus_t cublas##S##trsv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,             \
                                    cublasDiagType_t diagonal, Int n, const T* a, Int lda, T* x, Int incx);            \
  cublasStatus_t cublas##S##tbmv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,             \
                                    cublasDiagType_t diagonal, Int n, Int k, const T* a, Int lda, T* x, Int incx);     \
  cublasStatus_t cublas##S##tbsv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,             \
                                    cublasDiagType_t diagonal, Int n, Int k, const T* a, Int lda, T* x, Int incx);     \
  cublasStatus_t cublas##S##tpmv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,             \
                                    cublasDiagType_t diagonal, Int n, const T* a, T* x, Int incx);                     \
  cublasStatus_t cublas##S##tpsv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,             \
                                    cublasDiagType_t diagonal, Int n, const T* a, T* x, Int incx);                     \
  cublasStatus_t cublas##S##symm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, Int m, Int n, \
                                    const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c,     \
                                    Int ldc);                                                                          \
  cublasStatus_t cublas##S##syrk##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const T* alpha, const T* a, Int lda, const T* beta, T* c, Int ldc);         \
  cublasStatus_t cublas##S##syr2k##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta,   \
                                     T* c, Int ldc);                                                                   \
  cublasStatus_t cublas##S##syrkx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta,   \
                                     T* c, Int ldc);                                                                   \
  cublasStatus_t cublas##S##trmm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,               \
                                    cublasOperation_t trans, cublasDiagType_t diagonal, Int m, Int n, const T* alpha,  \
                                    const T* a, Int lda, const T* b, Int ldb, T* c, Int ldc);                          \
  cublasStatus_t cublas##S##trsm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,               \
                                    cublasOperation_t trans, cublasDiagType_t diagonal, Int m, Int n, const T* alpha,  \
                                    const T* a, Int lda, T* b, Int ldb);                                               \
  cublasStatus_t cublas##S##trsmBatched##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,        \
                                           cublasOperation_t trans, cublasDiagType_t diagonal, Int m, Int n,           \
                                           const T* alpha, const T* const a[], Int lda, T* const b[], Int ldb,         \
                                           Int batchCount);                                                            \
  cublasStatus_t cublas##S##geam##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,  \
                                    Int n, const T* alpha, const T* a, Int lda, const T* beta, const T* b, Int ldb,    \
                                    T* c, Int ldc);                                                                    \
  cublasStatus_t cublas##S##dgmm##w(cublasHandle_t handle, cublasSideMode_t side, Int m, Int n, const T* a, Int lda,   \
                                    const T* x, Int incx, T* c, Int ldc);

#define __WAVECC_EX_ROUTINES(Int, w)                                                                                   \
  cublasStatus_t cublasIamaxEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,           \
                                  Int* result);                                                                        \
  cublasStatus_t cublasIaminEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,           \
                                  Int* result);                                                                        \
  cublasStatus_t cublasAsumEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,            \
                                 void* result, cudaDataType resultType, cudaDataType execution);                       \
  cublasStatus_t cublasNrm2Ex##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,            \
                                 void* result, cudaDataType resultType, cudaDataType execution);                       \
  cublasStatus_t cublasDotEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,             \
                                const void* y, cudaDataType yType, Int incy, void* result, cudaDataType resultType,    \
                                cudaDataType execution);                                                               \
  cublasStatus_t cublasDotcEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,            \
                                 const void* y, cudaDataType yType, Int incy, void* result, cudaDataType resultType,   \
                                 cudaDataType execution);                                                              \
  cublasStatus_t cublasScalEx##w(cublasHandle_t handle, Int n, const void* alpha, cudaDataType alphaType, void* x,     \
                                 cudaDataType xType, Int incx, cudaDataType execution);                                \
  cublasStatus_t cublasAxpyEx##w(cublasHandle_t handle, Int n, const void* alpha, cudaDataType alphaType,              \
                                 const void* x, cudaDataType xType, Int incx, void* y, cudaDataType yType, Int incy,   \
                                 cudaDataType execution);                                                              \
  cublasStatus_t cublasCopyEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx, void* y,   \
                                 cudaDataType yType, Int incy);                                                        \
  cublasStatus_t cublasSwapEx##w(cublasHandle_t handle, Int n, void* x, cudaDataType xType, Int incx, void* y,         \
                                 cudaDataType yType, Int incy);                                                        \
  cublasStatus_t cublasSgemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,    \
                                  Int n, Int k, const float* alpha, const void* a, cudaDataType aType, Int lda,        \
                                  const void* b, cudaDataType bType, Int ldb, const float* beta, void* c,              \
                                  cudaDataType cType, Int ldc);                                                        \
  cublasStatus_t cublasCgemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,    \
                                  Int n, Int k, const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,    \
                                  const void* b, cudaDataType bType, Int ldb, const cuComplex* beta, void* c,          \
                                  cudaDataType cType, Int ldc);                                                        \
  cublasStatus_t cublasGemmEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,     \
                                 Int n, Int k, const void* alpha, const void* a, cudaDataType aType, Int lda,          \
                                 const void* b, cudaDataType bType, Int ldb, const void* beta, void* c,                \
                                 cudaDataType cType, Int ldc, cublasComputeType_t compute,                             \
                                 cublasGemmAlgo_t algorithm);                                                          \
  cublasStatus_t cublasGemmBatchedEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,     \
                                        Int m, Int n, Int k, const void* alpha, const void* const a[],                 \
                                        cudaDataType aType, Int lda, const void* const b[], cudaDataType bType,        \
                                        Int ldb, const void* beta, void* const c[], cudaDataType cType, Int ldc,       \
                                        Int batchCount, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);      \
  cublasStatus_t cublasGemmStridedBatchedEx##w(                                                                        \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k,                  \
      const void* alpha, const void* a, cudaDataType aType, Int lda, long long strideA, const void* b,                 \
      cudaDataType bType, Int ldb, long long strideB, const void* beta, void* c, cudaDataType cType, Int ldc,          \
      long long strideC, Int batchCount, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);                     \
  cublasStatus_t cublasRotmEx##w(cublasHandle_t handle, Int n, void* x, cudaDataType xType, Int incx, void* y,         \
                                 cudaDataType yType, Int incy, const void* parameters, cudaDataType parametersType,    \
                                 cudaDataType execution);                                                              \
  cublasStatus_t cublasRotEx##w(cublasHandle_t handle, Int n, void* x, cudaDataType xType, Int incx, void* y,          \
                                cudaDataType yType, Int incy, const void* cosine, const void* sine,                    \
                                cudaDataType csType, cudaDataType execution);                                          \
  cublasStatus_t cublasCsyrkEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n, Int k, \
                                  const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,                  \
                                  const cuComplex* beta, void* c, cudaDataType cType, Int ldc);                        \
  cublasStatus_t cublasCsyrk3mEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,         \
                                    const cuComplex* beta, void* c, cudaDataType cType, Int ldc);                      \
  cublasStatus_t cublasCherkEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n, Int k, \
                                  const float* alpha, const void* a, cudaDataType aType, Int lda, const float* beta,   \
                                  void* c, cudaDataType cType, Int ldc);                                               \
  cublasStatus_t cublasCherk3mEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const float* alpha, const void* a, cudaDataType aType, Int lda,             \
                                    const float* beta, void* c, cudaDataType cType, Int ldc);                          \
  cublasStatus_t cublasGemmGroupedBatchedEx##w(                                                                        \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[], const Int m[],        \
      const Int n[], const Int k[], const void* alpha, const void* const a[], cudaDataType aType, const Int lda[],     \
      const void* const b[], cudaDataType bType, const Int ldb[], const void* beta, void* const c[],                   \
      cudaDataType cType, const Int ldc[], Int groupCount, const Int groupSizes[], cublasComputeType_t compute);       \
  cublasStatus_t cublasSgemmGroupedBatched##w(                                                                         \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[], const Int m[],        \
      const Int n[], const Int k[], const float alpha[], const float* const a[], const Int lda[],                      \
      const float* const b[], const Int ldb[], const float beta[], float* const c[], const Int ldc[], Int groupCount,  \
      const Int groupSizes[]);                                                                                         \
  cublasStatus_t cublasDgemmGroupedBatched##w(                                                                         \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[], const Int m[],        \
      const Int n[], const Int k[], const double alpha[], const double* const a[], const Int lda[],                    \
      const double* const b[], const Int ldb[], const double beta[], double* const c[], const Int ldc[],               \
      Int groupCount, const Int groupSizes[]);                                                                         \
  cublasStatus_t cublasCgemm3mEx##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,  \
                                    Int n, Int k, const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,  \
                                    const void* b, cudaDataType bType, Int ldb, const cuComplex* beta, void* c,        \
                                    cudaDataType cType, Int ldc);                                                      \
  cublasStatus_t cublasCgemm3mBatched##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,    \
                                         Int m, Int n, Int k, const cuComplex* alpha, const cuComplex* const a[],      \
                                         Int lda, const cuComplex* const b[], Int ldb, const cuComplex* beta,          \
                                         cuComplex* const c[], Int ldc, Int batchCount);                               \
  cublasStatus_t cublasCgemm3mStridedBatched##w(                                                                       \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k,                  \
      const cuComplex* alpha, const cuComplex* a, Int lda, long long strideA, const cuComplex* b, Int ldb,             \
      long long strideB, const cuComplex* beta, cuComplex* c, Int ldc, long long strideC, Int batchCount);

#define __WAVECC_REAL_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                \
  cublasStatus_t cublas##S##dot##w(cublasHandle_t handle, Int n, const T* x, Int incx, const T* y, Int incy,         \
                                   T* result);                                                                       \
  cublasStatus_t cublas##S##rotm##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy,                    \
                                    const T* parameters);                                                            \
  cublasStatus_t cublas##S##ger##w(cublasHandle_t handle, Int m, Int n, const T* alpha, const T* x, Int incx,        \
                                   const T* y, Int incy, T* a, Int lda);                                             \
  cublasStatus_t cublas##S##sbmv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, Int k, const T* alpha,      \
                                    const T* a, Int lda, const T* x, Int incx, const T* beta, T* y, Int incy);       \
  cublasStatus_t cublas##S##spmv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* a, \
                                    const T* x, Int incx, const T* beta, T* y, Int incy);                            \
  cublasStatus_t cublas##S##spr##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x,  \
                                   Int incx, T* a);                                                                  \
  cublasStatus_t cublas##S##spr2##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x, \
                                    Int incx, const T* y, Int incy, T* a);

#define __WAVECC_COMPLEX_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                               \
  cublasStatus_t cublas##S##dotu##w(cublasHandle_t handle, Int n, const T* x, Int incx, const T* y, Int incy,          \
                                    T* result);                                                                        \
  cublasStatus_t cublas##S##dotc##w(cublasHandle_t handle, Int n, const T* x, Int incx, const T* y, Int incy,          \
                                    T* result);                                                                        \
  cublasStatus_t cublas##ByReal##scal##w(cublasHandle_t handle, Int n, const Real* alpha, T* x, Int incx);             \
  cublasStatus_t cublas##ByReal##rot##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy,                  \
                                        const Real* cosine, const Real* sine);                                         \
  cublasStatus_t cublas##S##geru##w(cublasHandle_t handle, Int m, Int n, const T* alpha, const T* x, Int incx,         \
                                    const T* y, Int incy, T* a, Int lda);                                              \
  cublasStatus_t cublas##S##gerc##w(cublasHandle_t handle, Int m, Int n, const T* alpha, const T* x, Int incx,         \
                                    const T* y, Int incy, T* a, Int lda);                                              \
  cublasStatus_t cublas##S##hemv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* a,   \
                                    Int lda, const T* x, Int incx, const T* beta, T* y, Int incy);                     \
  cublasStatus_t cublas##S##her##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const Real* alpha, const T* x, \
                                   Int incx, T* a, Int lda);                                                           \
  cublasStatus_t cublas##S##her2##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x,   \
                                    Int incx, const T* y, Int incy, T* a, Int lda);                                    \
  cublasStatus_t cublas##S##hbmv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, Int k, const T* alpha,        \
                                    const T* a, Int lda, const T* x, Int incx, const T* beta, T* y, Int incy);         \
  cublasStatus_t cublas##S##hpmv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* a,   \
                                    const T* x, Int incx, const T* beta, T* y, Int incy);                              \
  cublasStatus_t cublas##S##hpr##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const Real* alpha, const T* x, \
                                   Int incx, T* a);                                                                    \
  cublasStatus_t cublas##S##hpr2##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x,   \
                                    Int incx, const T* y, Int incy, T* a);                                             \
  cublasStatus_t cublas##S##hemm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, Int m, Int n, \
                                    const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c,     \
                                    Int ldc);                                                                          \
  cublasStatus_t cublas##S##herk##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const Real* alpha, const T* a, Int lda, const Real* beta, T* c, Int ldc);   \
  cublasStatus_t cublas##S##her2k##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb,                  \
                                     const Real* beta, T* c, Int ldc);                                                 \
  cublasStatus_t cublas##S##herkx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb,                  \
                                     const Real* beta, T* c, Int ldc);                                                 \
  cublasStatus_t cublas##S##gemm3m##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,       \
                                      Int m, Int n, Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb,   \
                                      const T* beta, T* c, Int ldc);

#define __WAVECC_ALL_NARROW_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                           \
  cublasStatus_t cublas##S##rotg##w(cublasHandle_t handle, T* a, T* b, Real* cosine, T* sine);                        \
  cublasStatus_t cublas##S##tpttr##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* packed, T* a,      \
                                     Int lda);                                                                        \
  cublasStatus_t cublas##S##trttp##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* a, Int lda,        \
                                     T* packed);                                                                      \
  cublasStatus_t cublas##S##getrfBatched##w(cublasHandle_t handle, Int n, T* const a[], Int lda, int* pivots,         \
                                            int* info, Int batchCount);                                               \
  cublasStatus_t cublas##S##getrsBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int n, Int nrhs,          \
                                            const T* const a[], Int lda, const int* pivots, T* const b[], Int ldb,    \
                                            int* info, Int batchCount);                                               \
  cublasStatus_t cublas##S##getriBatched##w(cublasHandle_t handle, Int n, const T* const a[], Int lda,                \
                                            const int* pivots, T* const c[], Int ldc, int* info, Int batchCount);     \
  cublasStatus_t cublas##S##matinvBatched##w(cublasHandle_t handle, Int n, const T* const a[], Int lda, T* const c[], \
                                             Int ldc, int* info, Int batchCount);                                     \
  cublasStatus_t cublas##S##geqrfBatched##w(cublasHandle_t handle, Int m, Int n, T* const a[], Int lda,               \
                                            T* const tau[], int* info, Int batchCount);                               \
  cublasStatus_t cublas##S##gelsBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n, Int nrhs,    \
                                           T* const a[], Int lda, T* const c[], Int ldc, int* info, int* singular,    \
                                           Int batchCount);

#define __WAVECC_MIXED_ROUTINES(NAME, In, in, Out, out, Int, w)                                                       \
  cublasStatus_t cublas##NAME##gemvBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,           \
                                              const float* alpha, const In* const a[], Int lda, const In* const x[],  \
                                              Int incx, const float* beta, Out* const y[], Int incy, Int batchCount); \
  cublasStatus_t cublas##NAME##gemvStridedBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,    \
                                                     const float* alpha, const In* a, Int lda, long long strideA,     \
                                                     const In* x, Int incx, long long strideX, const float* beta,     \
                                                     Out* y, Int incy, long long strideY, Int batchCount);

#define __WAVECC_GEMM_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                  \
  cublasStatus_t cublas##S##gemm##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,  \
                                    Int n, Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb,            \
                                    const T* beta, T* c, Int ldc);                                                     \
  cublasStatus_t cublas##S##gemmBatched##w(                                                                            \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k, const T* alpha,  \
      const T* const a[], Int lda, const T* const b[], Int ldb, const T* beta, T* const c[], Int ldc, Int batchCount); \
  cublasStatus_t cublas##S##gemmStridedBatched##w(                                                                     \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k, const T* alpha,  \
      const T* a, Int lda, long long strideA, const T* b, Int ldb, long long strideB, const T* beta, T* c, Int ldc,    \
      long long strideC, Int batchCount);

cublasStatus_t cublasRotgEx(cublasHandle_t handle, void* a, void* b, cudaDataType abType, void* cosine, void* sine,
                            cudaDataType csType, cudaDataType execution);
cublasStatus_t cublasRotmgEx(cublasHandle_t handle, void* d1, cudaDataType d1Type, void* d2, cudaDataType d2Type,
                             void* x1, cudaDataType x1Type, const void* y1, cudaDataType y1Type, void* parameters,
                             cudaDataType parametersType, cudaDataType execution);
cublasStatus_t cublasSrotmg(cublasHandle_t handle, float* d1, float* d2, float* x1, const float* y1, float* parameters);
cublasStatus_t cublasDrotmg(cublasHandle_t handle, double* d1, double* d2, double* x1, const double* y1,
                            double* parameters);

__WAVECC_BLAS_ALL(__WAVECC_ALL_ROUTINES)
__WAVECC_BLAS_EX(__WAVECC_EX_ROUTINES)
__WAVECC_BLAS_REAL(__WAVECC_REAL_ROUTINES)
__WAVECC_BLAS_COMPLEX(__WAVECC_COMPLEX_ROUTINES)
__WAVECC_BLAS_ALL_NARROW(__WAVECC_ALL_NARROW_ROUTINES)
__WAVECC_BLAS_GEMM(__WAVECC_GEMM_ROUTINES)
#ifdef __cplusplus
__WAVECC_BLAS_MIXED(__WAVECC_MIXED_ROUTINES)
#endif
