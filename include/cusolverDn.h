/* cuSOLVER's dense routines: LU, Cholesky, QR, Hermitian eigenproblems and the SVD. Link with -lcusolver. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cublas_v2.h"
#include "cuda_runtime_api.h"
#include "cusolver_common.h"

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct cusolverDnIRSParams* cusolverDnIRSParams_t;
typedef struct cusolverDnIRSInfos* cusolverDnIRSInfos_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;
typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF } cusolverDnFunction_t;

/* The letter of the type, the type, its real part, and its prefixes for symmetric and orthogonal matrices. */
/* clang-format off */
#define __WAVECC_SOLVER_TYPES(X) \
  X(S, float, float, sy, Sor) X(D, double, double, sy, Dor) X(C, cuComplex, float, he, Cun) X(Z, cuDoubleComplex, double, he, Zun)
/* The letters of the main and the lowest precision, and the main one's type. */
#define __WAVECC_SOLVER_PAIRS(F)                                                                                     \
  F(SS, float) F(SH, float) F(SB, float) F(SX, float) F(DD, double) F(DS, double) F(DH, double) F(DB, double)        \
  F(DX, double) F(CC, cuComplex) F(CK, cuComplex) F(CE, cuComplex) F(CY, cuComplex) F(ZZ, cuDoubleComplex)           \
  F(ZC, cuDoubleComplex) F(ZK, cuDoubleComplex) F(ZE, cuDoubleComplex) F(ZY, cuDoubleComplex)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cublasFillMode_t fill, int64_t n, cudaDataType a_type, const void* a,
                                             int64_t lda, cudaDataType type, size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t fill,
                                  int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType type, void* work,
                                  size_t size, void* host_work, size_t host_size, int* info);
cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t fill,
                                  int64_t n, int64_t nrhs, cudaDataType a_type, const void* a, int64_t lda,
                                  cudaDataType b_type, void* b, int64_t ldb, int* info);

cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cusolverEigMode_t mode, cublasFillMode_t fill, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda, cudaDataType values_type,
                                             const void* values, cudaDataType type, size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t mode,
                                  cublasFillMode_t fill, int64_t n, cudaDataType a_type, void* a, int64_t lda,
                                  cudaDataType values_type, void* values, cudaDataType type, void* work, size_t size,
                                  void* host_work, size_t host_size, int* info);

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverGetVersion(int* version);
cusolverStatus_t cusolverGetProperty(libraryPropertyType property, int* value);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm);
cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t* report);
cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t report);
cusolverStatus_t cusolverDnXsyevjSetTolerance(syevjInfo_t report, double tolerance);
cusolverStatus_t cusolverDnXsyevjSetMaxSweeps(syevjInfo_t report, int sweeps);
cusolverStatus_t cusolverDnXsyevjSetSortEig(syevjInfo_t report, int sorts);
cusolverStatus_t cusolverDnXsyevjGetResidual(cusolverDnHandle_t handle, syevjInfo_t report, double* residual);
cusolverStatus_t cusolverDnXsyevjGetSweeps(cusolverDnHandle_t handle, syevjInfo_t report, int* sweeps);
cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t* report);
cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t report);
cusolverStatus_t cusolverDnXgesvdjSetTolerance(gesvdjInfo_t report, double tolerance);
cusolverStatus_t cusolverDnXgesvdjSetMaxSweeps(gesvdjInfo_t report, int sweeps);
cusolverStatus_t cusolverDnXgesvdjSetSortEig(gesvdjInfo_t report, int sorts);
cusolverStatus_t cusolverDnXgesvdjGetResidual(cusolverDnHandle_t handle, gesvdjInfo_t report, double* residual);
cusolverStatus_t cusolverDnXgesvdjGetSweeps(cusolverDnHandle_t handle, gesvdjInfo_t report, int* sweeps);

cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda, cudaDataType type,
                                             size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                  cudaDataType a_type, void* a, int64_t lda, int64_t* pivots, cudaDataType type,
                                  void* work, size_t size, void* host_work, size_t host_size, int* info);
cusolverStatus_t cusolverDnXgetrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasOperation_t operation,
                                  int64_t n, int64_t nrhs, cudaDataType a_type, const void* a, int64_t lda,
                                  const int64_t* pivots, cudaDataType b_type, void* b, int64_t ldb, int* info);
cusolverStatus_t cusolverDnXgeqrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda, cudaDataType tau_type,
                                             const void* tau, cudaDataType type, size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                  cudaDataType a_type, void* a, int64_t lda, cudaDataType tau_type, void* tau,
                                  cudaDataType type, void* work, size_t size, void* host_work, size_t host_size,
                                  int* info);

cusolverStatus_t cusolverDnXgesvd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char left_job,
                                             signed char right_job, int64_t m, int64_t n, cudaDataType a_type,
                                             const void* a, int64_t lda, cudaDataType values_type, const void* values,
                                             cudaDataType u_type, const void* u, int64_t ldu, cudaDataType vt_type,
                                             const void* vt, int64_t ldvt, cudaDataType type, size_t* size,
                                             size_t* host_size);
cusolverStatus_t cusolverDnXgesvd(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char left_job,
                                  signed char right_job, int64_t m, int64_t n, cudaDataType a_type, void* a,
                                  int64_t lda, cudaDataType values_type, void* values, cudaDataType u_type, void* u,
                                  int64_t ldu, cudaDataType vt_type, void* vt, int64_t ldvt, cudaDataType type,
                                  void* work, size_t size, void* host_work, size_t host_size, int* info);

cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode);
cusolverStatus_t cusolverDnXsyevdx_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill,
                                              int64_t n, cudaDataType a_type, const void* a, int64_t lda, void* low,
                                              void* high, int64_t first, int64_t last, int64_t* found,
                                              cudaDataType values_type, const void* values, cudaDataType type,
                                              size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXsyevdx(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t mode,
                                   cusolverEigRange_t range, cublasFillMode_t fill, int64_t n, cudaDataType a_type,
                                   void* a, int64_t lda, void* low, void* high, int64_t first, int64_t last,
                                   int64_t* found, cudaDataType values_type, void* values, cudaDataType type,
                                   void* work, size_t size, void* host_work, size_t host_size, int* info);
cusolverStatus_t cusolverDnXtrtri_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill,
                                             cublasDiagType_t diagonal, int64_t n, cudaDataType a_type, void* a,
                                             int64_t lda, size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXtrtri(cusolverDnHandle_t handle, cublasFillMode_t fill, cublasDiagType_t diagonal,
                                  int64_t n, cudaDataType a_type, void* a, int64_t lda, void* work, size_t size,
                                  void* host_work, size_t host_size, int* info);
cusolverStatus_t cusolverDnXgesvdp_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              cusolverEigMode_t mode, int is_economical, int64_t m, int64_t n,
                                              cudaDataType a_type, const void* a, int64_t lda, cudaDataType values_type,
                                              const void* values, cudaDataType u_type, const void* u, int64_t ldu,
                                              cudaDataType v_type, const void* v, int64_t ldv, cudaDataType type,
                                              size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXgesvdp(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t mode,
                                   int is_economical, int64_t m, int64_t n, cudaDataType a_type, void* a, int64_t lda,
                                   cudaDataType values_type, void* values, cudaDataType u_type, void* u, int64_t ldu,
                                   cudaDataType v_type, void* v, int64_t ldv, cudaDataType type, void* work,
                                   size_t size, void* host_work, size_t host_size, int* info, double* perturbation);
cusolverStatus_t cusolverDnXgesvdr_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              signed char left_job, signed char right_job, int64_t m, int64_t n,
                                              int64_t rank, int64_t oversampling, int64_t iterations,
                                              cudaDataType a_type, const void* a, int64_t lda, cudaDataType values_type,
                                              const void* values, cudaDataType u_type, const void* u, int64_t ldu,
                                              cudaDataType v_type, const void* v, int64_t ldv, cudaDataType type,
                                              size_t* size, size_t* host_size);
cusolverStatus_t cusolverDnXgesvdr(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char left_job,
                                   signed char right_job, int64_t m, int64_t n, int64_t rank, int64_t oversampling,
                                   int64_t iterations, cudaDataType a_type, void* a, int64_t lda,
                                   cudaDataType values_type, void* values, cudaDataType u_type, void* u, int64_t ldu,
                                   cudaDataType v_type, void* v, int64_t ldv, cudaDataType type, void* work,
                                   size_t size, void* host_work, size_t host_size, int* info);
cusolverStatus_t cusolverDnIRSParamsCreate(cusolverDnIRSParams_t* params);
cusolverStatus_t cusolverDnIRSParamsDestroy(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSInfosCreate(cusolverDnIRSInfos_t* infos);
cusolverStatus_t cusolverDnIRSInfosDestroy(cusolverDnIRSInfos_t infos);
cusolverStatus_t cusolverDnIRSParamsSetSolverMainPrecision(cusolverDnIRSParams_t params, cusolverPrecType_t precision);
cusolverStatus_t cusolverDnIRSParamsSetSolverPrecisions(cusolverDnIRSParams_t params, cusolverPrecType_t main_precision,
                                                        cusolverPrecType_t lowest);
cusolverStatus_t cusolverDnIRSParamsSetMaxIters(cusolverDnIRSParams_t params, cusolver_int_t count);
cusolverStatus_t cusolverDnIRSParamsGetMaxIters(cusolverDnIRSParams_t params, cusolver_int_t* count);
cusolverStatus_t cusolverDnIRSParamsSetSolverLowestPrecision(cusolverDnIRSParams_t params,
                                                             cusolverPrecType_t precision);
cusolverStatus_t cusolverDnIRSParamsSetRefinementSolver(cusolverDnIRSParams_t params, cusolverIRSRefinement_t method);
cusolverStatus_t cusolverDnIRSParamsSetTol(cusolverDnIRSParams_t params, double tolerance);
cusolverStatus_t cusolverDnIRSParamsSetTolInner(cusolverDnIRSParams_t params, double tolerance);
cusolverStatus_t cusolverDnIRSParamsSetMaxItersInner(cusolverDnIRSParams_t params, cusolver_int_t count);
cusolverStatus_t cusolverDnIRSParamsEnableFallback(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSParamsDisableFallback(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSInfosGetNiters(cusolverDnIRSInfos_t infos, cusolver_int_t* count);
cusolverStatus_t cusolverDnIRSInfosGetOuterNiters(cusolverDnIRSInfos_t infos, cusolver_int_t* count);
cusolverStatus_t cusolverDnIRSInfosGetMaxIters(cusolverDnIRSInfos_t infos, cusolver_int_t* count);
cusolverStatus_t cusolverDnIRSXgesv_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int n, int nrhs,
                                               size_t* size);
cusolverStatus_t cusolverDnIRSXgesv(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int n, int nrhs, void* a, int lda, void* b, int ldb, void* x, int ldx, void* work,
                                    size_t size, int* iterations, int* info);
cusolverStatus_t cusolverDnIRSXgels_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int m, int n,
                                               int nrhs, size_t* size);
cusolverStatus_t cusolverDnIRSXgels(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int m, int n, int nrhs, void* a, int lda, void* b, int ldb, void* x, int ldx,
                                    void* work, size_t size, int* iterations, int* info);

#define __WAVECC_SOLVER_SYSTEMS(PAIR, T)                                                                               \
  cusolverStatus_t cusolverDn##PAIR##gesv_bufferSize(cusolverDnHandle_t handle, int n, int nrhs, T* a, int lda,        \
                                                     int* pivots, T* b, int ldb, T* x, int ldx, void* work,            \
                                                     size_t* size);                                                    \
  cusolverStatus_t cusolverDn##PAIR##gesv(cusolverDnHandle_t handle, int n, int nrhs, T* a, int lda, int* pivots,      \
                                          T* b, int ldb, T* x, int ldx, void* work, size_t size, int* iterations,      \
                                          int* info);                                                                  \
  cusolverStatus_t cusolverDn##PAIR##gels_bufferSize(cusolverDnHandle_t handle, int m, int n, int nrhs, T* a, int lda, \
                                                     T* b, int ldb, T* x, int ldx, void* work, size_t* size);          \
  cusolverStatus_t cusolverDn##PAIR##gels(cusolverDnHandle_t handle, int m, int n, int nrhs, T* a, int lda, T* b,      \
                                          int ldb, T* x, int ldx, void* work, size_t size, int* iterations,            \
                                          int* info);

#define __WAVECC_SOLVER_ROUTINES(S, T, Real, sy, Sor)                                                                  \
  cusolverStatus_t cusolverDn##S##potrf_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a,      \
                                                   int lda, int* lwork);                                               \
  cusolverStatus_t cusolverDn##S##potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a, int lda,        \
                                        T* work, int lwork, int* info);                                                \
  cusolverStatus_t cusolverDn##S##potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, int nrhs, const T* a, \
                                        int lda, T* b, int ldb, int* info);                                            \
  cusolverStatus_t cusolverDn##S##potri_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a,      \
                                                   int lda, int* lwork);                                               \
  cusolverStatus_t cusolverDn##S##potri(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a, int lda,        \
                                        T* work, int lwork, int* info);                                                \
  cusolverStatus_t cusolverDn##S##potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a[],        \
                                               int lda, int* info, int count);                                         \
  cusolverStatus_t cusolverDn##S##potrsBatched(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, int nrhs,      \
                                               T* a[], int lda, T* b[], int ldb, int* info, int count);                \
  cusolverStatus_t cusolverDn##S##sy##evd_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t mode,                \
                                                     cublasFillMode_t fill, int n, const T* a, int lda,                \
                                                     const Real* values, int* lwork);                                  \
  cusolverStatus_t cusolverDn##S##sy##evd(cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill,    \
                                          int n, T* a, int lda, Real* values, T* work, int lwork, int* info);          \
  cusolverStatus_t cusolverDn##S##sy##evj_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t mode,                \
                                                     cublasFillMode_t fill, int n, const T* a, int lda,                \
                                                     const Real* values, int* lwork, syevjInfo_t report);              \
  cusolverStatus_t cusolverDn##S##sy##evj(cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill,    \
                                          int n, T* a, int lda, Real* values, T* work, int lwork, int* info,           \
                                          syevjInfo_t report);                                                         \
  cusolverStatus_t cusolverDn##S##sy##evjBatched_bufferSize(                                                           \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill, int n, const T* a, int lda,            \
      const Real* values, int* lwork, syevjInfo_t report, int count);                                                  \
  cusolverStatus_t cusolverDn##S##sy##evjBatched(cusolverDnHandle_t handle, cusolverEigMode_t mode,                    \
                                                 cublasFillMode_t fill, int n, T* a, int lda, Real* values, T* work,   \
                                                 int lwork, int* info, syevjInfo_t report, int count);                 \
  cusolverStatus_t cusolverDn##S##sy##evdx_bufferSize(                                                                 \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill, int n,       \
      const T* a, int lda, Real low, Real high, int first, int last, int* found, const Real* values, int* lwork);      \
  cusolverStatus_t cusolverDn##S##sy##evdx(                                                                            \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill, int n, T* a, \
      int lda, Real low, Real high, int first, int last, int* found, Real* values, T* work, int lwork, int* info);     \
  cusolverStatus_t cusolverDn##S##sy##gvd_bufferSize(cusolverDnHandle_t handle, cusolverEigType_t kind,                \
                                                     cusolverEigMode_t mode, cublasFillMode_t fill, int n, const T* a, \
                                                     int lda, const T* b, int ldb, const Real* values, int* lwork);    \
  cusolverStatus_t cusolverDn##S##sy##gvd(cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode,   \
                                          cublasFillMode_t fill, int n, T* a, int lda, T* b, int ldb, Real* values,    \
                                          T* work, int lwork, int* info);                                              \
  cusolverStatus_t cusolverDn##S##sy##gvj_bufferSize(                                                                  \
      cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode, cublasFillMode_t fill, int n,         \
      const T* a, int lda, const T* b, int ldb, const Real* values, int* lwork, syevjInfo_t report);                   \
  cusolverStatus_t cusolverDn##S##sy##gvj(cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode,   \
                                          cublasFillMode_t fill, int n, T* a, int lda, T* b, int ldb, Real* values,    \
                                          T* work, int lwork, int* info, syevjInfo_t report);                          \
  cusolverStatus_t cusolverDn##S##getrf_bufferSize(cusolverDnHandle_t handle, int m, int n, T* a, int lda,             \
                                                   int* lwork);                                                        \
  cusolverStatus_t cusolverDn##S##getrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* work, int* pivots,  \
                                        int* info);                                                                    \
  cusolverStatus_t cusolverDn##S##getrs(cusolverDnHandle_t handle, cublasOperation_t operation, int n, int nrhs,       \
                                        const T* a, int lda, const int* pivots, T* b, int ldb, int* info);             \
  cusolverStatus_t cusolverDn##S##geqrf_bufferSize(cusolverDnHandle_t handle, int m, int n, T* a, int lda,             \
                                                   int* lwork);                                                        \
  cusolverStatus_t cusolverDn##S##geqrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* tau, T* work,       \
                                        int lwork, int* info);                                                         \
  cusolverStatus_t cusolverDn##Sor##mqr_bufferSize(cusolverDnHandle_t handle, cublasSideMode_t side,                   \
                                                   cublasOperation_t operation, int m, int n, int k, const T* a,       \
                                                   int lda, const T* tau, const T* c, int ldc, int* lwork);            \
  cusolverStatus_t cusolverDn##Sor##mqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, \
                                        int m, int n, int k, const T* a, int lda, const T* tau, T* c, int ldc,         \
                                        T* work, int lwork, int* info);                                                \
  cusolverStatus_t cusolverDn##Sor##gqr_bufferSize(cusolverDnHandle_t handle, int m, int n, int k, const T* a,         \
                                                   int lda, const T* tau, int* lwork);                                 \
  cusolverStatus_t cusolverDn##Sor##gqr(cusolverDnHandle_t handle, int m, int n, int k, T* a, int lda, const T* tau,   \
                                        T* work, int lwork, int* info);                                                \
  cusolverStatus_t cusolverDn##S##gesvd_bufferSize(cusolverDnHandle_t handle, int m, int n, int* lwork);               \
  cusolverStatus_t cusolverDn##S##gesvd(cusolverDnHandle_t handle, signed char left_job, signed char right_job, int m, \
                                        int n, T* a, int lda, Real* values, T* u, int ldu, T* vt, int ldvt, T* work,   \
                                        int lwork, Real* real_work, int* info);                                        \
  cusolverStatus_t cusolverDn##S##gesvdj_bufferSize(                                                                   \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int is_economical, int m, int n, const T* a, int lda,         \
      const Real* values, const T* u, int ldu, const T* v, int ldv, int* lwork, gesvdjInfo_t report);                  \
  cusolverStatus_t cusolverDn##S##gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t mode, int is_economical, int m,  \
                                         int n, T* a, int lda, Real* values, T* u, int ldu, T* v, int ldv, T* work,    \
                                         int lwork, int* info, gesvdjInfo_t report);                                   \
  cusolverStatus_t cusolverDn##S##gesvdjBatched_bufferSize(                                                            \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int m, int n, const T* a, int lda, const Real* values,        \
      const T* u, int ldu, const T* v, int ldv, int* lwork, gesvdjInfo_t report, int count);                           \
  cusolverStatus_t cusolverDn##S##gesvdjBatched(cusolverDnHandle_t handle, cusolverEigMode_t mode, int m, int n, T* a, \
                                                int lda, Real* values, T* u, int ldu, T* v, int ldv, T* work,          \
                                                int lwork, int* info, gesvdjInfo_t report, int count);                 \
  cusolverStatus_t cusolverDn##S##sy##gvdx_bufferSize(                                                                 \
      cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode, cusolverEigRange_t range,             \
      cublasFillMode_t fill, int n, const T* a, int lda, const T* b, int ldb, Real low, Real high, int first,          \
      int last, int* found, const Real* values, int* lwork);                                                           \
  cusolverStatus_t cusolverDn##S##sy##gvdx(cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode,  \
                                           cusolverEigRange_t range, cublasFillMode_t fill, int n, T* a, int lda,      \
                                           T* b, int ldb, Real low, Real high, int first, int last, int* found,        \
                                           Real* values, T* work, int lwork, int* info);                               \
  cusolverStatus_t cusolverDn##S##lauum_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a,      \
                                                   int lda, int* lwork);                                               \
  cusolverStatus_t cusolverDn##S##lauum(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a, int lda,        \
                                        T* work, int lwork, int* info);                                                \
  cusolverStatus_t cusolverDn##S##laswp(cusolverDnHandle_t handle, int n, T* a, int lda, int first, int last,          \
                                        const int* pivots, int increment);                                             \
  cusolverStatus_t cusolverDn##S##gesvdaStridedBatched_bufferSize(                                                     \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int rank, int m, int n, const T* a, int lda,                  \
      long long a_stride, const Real* values, long long values_stride, const T* u, int ldu, long long u_stride,        \
      const T* v, int ldv, long long v_stride, int* lwork, int count);                                                 \
  cusolverStatus_t cusolverDn##S##gesvdaStridedBatched(                                                                \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int rank, int m, int n, const T* a, int lda,                  \
      long long a_stride, Real* values, long long values_stride, T* u, int ldu, long long u_stride, T* v, int ldv,     \
      long long v_stride, T* work, int lwork, int* info, double* residuals, int count);

/* clang-format off */
__WAVECC_SOLVER_TYPES(__WAVECC_SOLVER_ROUTINES)
__WAVECC_SOLVER_PAIRS(__WAVECC_SOLVER_SYSTEMS)
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
