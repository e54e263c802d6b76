/* cuSOLVER's sparse factorisations step by step, so that one serves many right-hand sides. */
#ifndef CUSOLVERSP_LOWLEVEL_PREVIEW_H_
#define CUSOLVERSP_LOWLEVEL_PREVIEW_H_

#include "cusolverSp.h"

typedef struct csrcholInfo* csrcholInfo_t;
typedef struct csrcholInfoHost* csrcholInfoHost_t;
typedef struct csrqrInfoHost* csrqrInfoHost_t;
typedef struct csrluInfoHost* csrluInfoHost_t;

#ifdef __cplusplus
extern "C" {
#endif

cusolverStatus_t cusolverSpCreateCsrluInfoHost(csrluInfoHost_t* info);
cusolverStatus_t cusolverSpDestroyCsrluInfoHost(csrluInfoHost_t info);
cusolverStatus_t cusolverSpXcsrluAnalysisHost(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
                                              const int* starts, const int* columns, csrluInfoHost_t info);
cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int* lower_count, int* upper_count,
                                         csrluInfoHost_t info);

/* `Host` is that word or nothing. */
#define __WAVECC_SPARSE_ANALYSES(Host)                                                                \
  cusolverStatus_t cusolverSpCreateCsrcholInfo##Host(csrcholInfo##Host##_t* info);                    \
  cusolverStatus_t cusolverSpDestroyCsrcholInfo##Host(csrcholInfo##Host##_t info);                    \
  cusolverStatus_t cusolverSpCreateCsrqrInfo##Host(csrqrInfo##Host##_t* info);                        \
  cusolverStatus_t cusolverSpDestroyCsrqrInfo##Host(csrqrInfo##Host##_t info);                        \
  cusolverStatus_t cusolverSpXcsrcholAnalysis##Host(cusolverSpHandle_t handle, int n, int nnz,        \
                                                    cusparseMatDescr_t descriptor, const int* starts, \
                                                    const int* columns, csrcholInfo##Host##_t info);  \
  cusolverStatus_t cusolverSpXcsrqrAnalysis##Host(cusolverSpHandle_t handle, int m, int n, int nnz,   \
                                                  cusparseMatDescr_t descriptor, const int* starts,   \
                                                  const int* columns, csrqrInfo##Host##_t info);

#define __WAVECC_SPARSE_STEPS_IN(Host, S, T, Real)                                                                    \
  cusolverStatus_t cusolverSp##S##csrcholBufferInfo##Host(                                                            \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,   \
      const int* columns, csrcholInfo##Host##_t info, size_t* kept_size, size_t* size);                               \
  cusolverStatus_t cusolverSp##S##csrcholFactor##Host(                                                                \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,   \
      const int* columns, csrcholInfo##Host##_t info, void* buffer);                                                  \
  cusolverStatus_t cusolverSp##S##csrcholZeroPivot##Host(cusolverSpHandle_t handle, csrcholInfo##Host##_t info,       \
                                                         Real tolerance, int* position);                              \
  cusolverStatus_t cusolverSp##S##csrcholSolve##Host(cusolverSpHandle_t handle, int n, const T* b, T* x,              \
                                                     csrcholInfo##Host##_t info, void* buffer);                       \
  cusolverStatus_t cusolverSp##S##csrqrBufferInfo##Host(                                                              \
      cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, const T* values,               \
      const int* starts, const int* columns, csrqrInfo##Host##_t info, size_t* kept_size, size_t* size);              \
  cusolverStatus_t cusolverSp##S##csrqrSetup##Host(cusolverSpHandle_t handle, int m, int n, int nnz,                  \
                                                   cusparseMatDescr_t descriptor, const T* values, const int* starts, \
                                                   const int* columns, T shift, csrqrInfo##Host##_t info);            \
  cusolverStatus_t cusolverSp##S##csrqrFactor##Host(cusolverSpHandle_t handle, int m, int n, int nnz, T* b, T* x,     \
                                                    csrqrInfo##Host##_t info, void* buffer);                          \
  cusolverStatus_t cusolverSp##S##csrqrZeroPivot##Host(cusolverSpHandle_t handle, csrqrInfo##Host##_t info,           \
                                                       Real tolerance, int* position);                                \
  cusolverStatus_t cusolverSp##S##csrqrSolve##Host(cusolverSpHandle_t handle, int m, int n, T* b, T* x,               \
                                                   csrqrInfo##Host##_t info, void* buffer);

#define __WAVECC_SPARSE_STEPS(S, T, Real)                                                                             \
  cusolverStatus_t cusolverSp##S##csrluBufferInfoHost(                                                                \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,   \
      const int* columns, csrluInfoHost_t info, size_t* kept_size, size_t* size);                                     \
  cusolverStatus_t cusolverSp##S##csrluFactorHost(                                                                    \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,   \
      const int* columns, csrluInfoHost_t info, Real threshold, void* buffer);                                        \
  cusolverStatus_t cusolverSp##S##csrluZeroPivotHost(cusolverSpHandle_t handle, csrluInfoHost_t info, Real tolerance, \
                                                     int* position);                                                  \
  cusolverStatus_t cusolverSp##S##csrluSolveHost(cusolverSpHandle_t handle, int n, const T* b, T* x,                  \
                                                 csrluInfoHost_t info, void* buffer);                                 \
  cusolverStatus_t cusolverSp##S##csrluExtractHost(                                                                   \
      cusolverSpHandle_t handle, int* p, int* q, cusparseMatDescr_t lower_descriptor, T* lower, int* lower_starts,    \
      int* lower_columns, cusparseMatDescr_t upper_descriptor, T* upper, int* upper_starts, int* upper_columns,       \
      csrluInfoHost_t info, void* buffer);                                                                            \
  __WAVECC_SPARSE_STEPS_IN(, S, T, Real) __WAVECC_SPARSE_STEPS_IN(Host, S, T, Real)

/* clang-format off */
__WAVECC_SPARSE_ANALYSES()
__WAVECC_SPARSE_ANALYSES(Host)
__WAVECC_SPARSE_SOLVER_TYPES(__WAVECC_SPARSE_STEPS)
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
