/* cuSOLVER's sparse systems and orderings, on CSR. The arrays of a routine named Host are in the host's memory.
   Link with -lcusolver, and with -lcusparse for the descriptors. */
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"

typedef struct cusolverSpContext* cusolverSpHandle_t;
typedef struct csrqrInfo* csrqrInfo_t;

/* The letter of the type, the type and its real part. */
/* clang-format off */
#define __WAVECC_SPARSE_SOLVER_TYPES(X) \
  X(S, float, float) X(D, double, double) X(C, cuComplex, float) X(Z, cuDoubleComplex, double)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t* handle);
cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle);
cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
                                         const int* starts, const int* ends, const int* columns, int* is_symmetric);
cusolverStatus_t cusolverSpXcsrsymrcmHost(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
                                          const int* starts, const int* columns, int* order);
cusolverStatus_t cusolverSpXcsrsymamdHost(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
                                          const int* starts, const int* columns, int* order);
cusolverStatus_t cusolverSpXcsrsymmdqHost(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
                                          const int* starts, const int* columns, int* order);
cusolverStatus_t cusolverSpXcsrmetisndHost(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
                                           const int* starts, const int* columns, const int64_t* options, int* order);
cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(cusolverSpHandle_t handle, int m, int n, int nnz,
                                                   cusparseMatDescr_t descriptor, const int* starts, const int* columns,
                                                   const int* p, const int* q, size_t* size);
cusolverStatus_t cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descriptor,
                                        int* starts, int* columns, const int* p, const int* q, int* map, void* buffer);
cusolverStatus_t cusolverSpCreateCsrqrInfo(csrqrInfo_t* info);
cusolverStatus_t cusolverSpDestroyCsrqrInfo(csrqrInfo_t info);
cusolverStatus_t cusolverSpXcsrqrAnalysisBatched(cusolverSpHandle_t handle, int m, int n, int nnz,
                                                 cusparseMatDescr_t descriptor, const int* starts, const int* columns,
                                                 csrqrInfo_t info);

#define __WAVECC_SPARSE_SYSTEMS(S, T, Real)                                                                            \
  cusolverStatus_t cusolverSp##S##csrlsvchol(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, \
                                             const T* values, const int* starts, const int* columns, const T* b,       \
                                             Real tolerance, int reorder, T* x, int* singularity);                     \
  cusolverStatus_t cusolverSp##S##csrlsvcholHost(                                                                      \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,    \
      const int* columns, const T* b, Real tolerance, int reorder, T* x, int* singularity);                            \
  cusolverStatus_t cusolverSp##S##csrlsvqr(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,   \
                                           const T* values, const int* starts, const int* columns, const T* b,         \
                                           Real tolerance, int reorder, T* x, int* singularity);                       \
  cusolverStatus_t cusolverSp##S##csrlsvqrHost(                                                                        \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,    \
      const int* columns, const T* b, Real tolerance, int reorder, T* x, int* singularity);                            \
  cusolverStatus_t cusolverSp##S##csrlsvluHost(                                                                        \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,    \
      const int* columns, const T* b, Real tolerance, int reorder, T* x, int* singularity);                            \
  cusolverStatus_t cusolverSp##S##csrqrBufferInfoBatched(                                                              \
      cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, const T* values,                \
      const int* starts, const int* columns, int count, csrqrInfo_t info, size_t* own_size, size_t* size);             \
  cusolverStatus_t cusolverSp##S##csrqrsvBatched(                                                                      \
      cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, const T* values,                \
      const int* starts, const int* columns, const T* b, T* x, int count, csrqrInfo_t info, void* buffer);

/* clang-format off */
__WAVECC_SPARSE_SOLVER_TYPES(__WAVECC_SPARSE_SYSTEMS)
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
