/* The commonest routines of cuBLAS's first API, which has no handles, for C++. They are overloads of the present ones.
 */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifndef __cplusplus
#error "wavecc's cublas.h is for C++; in C, use cublas_v2.h"
#endif

#include "cublas_v2.h"
#include "cuda_runtime.h"

typedef cublasStatus_t cublasStatus;

namespace __wavecc_blas {

struct State {
  cublasHandle_t handle;
  cublasStatus_t error;
};

inline State& state() {
  static State only;
  return only;
}

inline cublasStatus_t note(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) state().error = status;
  return status;
}

inline cublasHandle_t handle() {
  if (!state().handle) note(cublasCreate(&state().handle));
  return state().handle;
}

/* The option whose number is the letter's place among `letters`. Any other letter gives one that is refused. */
template <class Option>
Option option(char letter, const char* letters) {
  int place = 0;
  while (letters[place] != 0 && letters[place] != (letter | ('a' - 'A'))) ++place;
  return Option(place);
}

inline cublasOperation_t operation(char letter) { return option<cublasOperation_t>(letter, "ntc"); }
inline cublasFillMode_t fill(char letter) { return option<cublasFillMode_t>(letter, "lu"); }

}  // namespace __wavecc_blas

inline cublasStatus_t cublasInit() {
  return __wavecc_blas::handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

inline cublasStatus_t cublasShutdown() {
  const cublasStatus_t status = cublasDestroy(__wavecc_blas::state().handle);
  __wavecc_blas::state().handle = 0;
  return status;
}

inline cublasStatus_t cublasGetError() {
  const cublasStatus_t error = __wavecc_blas::state().error;
  __wavecc_blas::state().error = CUBLAS_STATUS_SUCCESS;
  return error;
}

inline cublasStatus_t cublasAlloc(int count, int size, void** pointer) {
  if (count <= 0 || size <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(pointer, size_t(count) * size) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

inline cublasStatus_t cublasFree(void* pointer) {
  return cudaFree(pointer) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

inline cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream(__wavecc_blas::handle(), stream);
}

#define __WAVECC_CALL(name, ...) \
  using namespace __wavecc_blas; \
  note(name(handle(), __VA_ARGS__))
#define __WAVECC_RETURN(Result, name, ...)   \
  Result result = 0;                         \
  __WAVECC_CALL(name, __VA_ARGS__, &result); \
  return result
#define __WAVECC_FIRST_API(S, s, T)                                                                                    \
  inline int cublasI##s##amax(int n, const T* x, int incx) { __WAVECC_RETURN(int, cublasI##s##amax, n, x, incx); }     \
  inline int cublasI##s##amin(int n, const T* x, int incx) { __WAVECC_RETURN(int, cublasI##s##amin, n, x, incx); }     \
  inline T cublas##S##asum(int n, const T* x, int incx) { __WAVECC_RETURN(T, cublas##S##asum, n, x, incx); }           \
  inline T cublas##S##nrm2(int n, const T* x, int incx) { __WAVECC_RETURN(T, cublas##S##nrm2, n, x, incx); }           \
  inline T cublas##S##dot(int n, const T* x, int incx, const T* y, int incy) {                                         \
    __WAVECC_RETURN(T, cublas##S##dot, n, x, incx, y, incy);                                                           \
  }                                                                                                                    \
  inline void cublas##S##scal(int n, T alpha, T* x, int incx) { __WAVECC_CALL(cublas##S##scal, n, &alpha, x, incx); }  \
  inline void cublas##S##axpy(int n, T alpha, const T* x, int incx, T* y, int incy) {                                  \
    __WAVECC_CALL(cublas##S##axpy, n, &alpha, x, incx, y, incy);                                                       \
  }                                                                                                                    \
  inline void cublas##S##copy(int n, const T* x, int incx, T* y, int incy) {                                           \
    __WAVECC_CALL(cublas##S##copy, n, x, incx, y, incy);                                                               \
  }                                                                                                                    \
  inline void cublas##S##swap(int n, T* x, int incx, T* y, int incy) {                                                 \
    __WAVECC_CALL(cublas##S##swap, n, x, incx, y, incy);                                                               \
  }                                                                                                                    \
  inline void cublas##S##gemv(char trans, int m, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta,    \
                              T* y, int incy) {                                                                        \
    __WAVECC_CALL(cublas##S##gemv, operation(trans), m, n, &alpha, a, lda, x, incx, &beta, y, incy);                   \
  }                                                                                                                    \
  inline void cublas##S##ger(int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda) {       \
    __WAVECC_CALL(cublas##S##ger, m, n, &alpha, x, incx, y, incy, a, lda);                                             \
  }                                                                                                                    \
  inline void cublas##S##gemm(char transa, char transb, int m, int n, int k, T alpha, const T* a, int lda, const T* b, \
                              int ldb, T beta, T* c, int ldc) {                                                        \
    __WAVECC_CALL(cublas##S##gemm, operation(transa), operation(transb), m, n, k, &alpha, a, lda, b, ldb, &beta, c,    \
                  ldc);                                                                                                \
  }                                                                                                                    \
  inline void cublas##S##syrk(char uplo, char trans, int n, int k, T alpha, const T* a, int lda, T beta, T* c,         \
                              int ldc) {                                                                               \
    __WAVECC_CALL(cublas##S##syrk, fill(uplo), operation(trans), n, k, &alpha, a, lda, &beta, c, ldc);                 \
  }                                                                                                                    \
  inline void cublas##S##trsm(char side, char uplo, char trans, char diagonal, int m, int n, T alpha, const T* a,      \
                              int lda, T* b, int ldb) {                                                                \
    __WAVECC_CALL(cublas##S##trsm, option<cublasSideMode_t>(side, "lr"), fill(uplo), operation(trans),                 \
                  option<cublasDiagType_t>(diagonal, "nu"), m, n, &alpha, a, lda, b, ldb);                             \
  }

__WAVECC_FIRST_API(S, s, float)
__WAVECC_FIRST_API(D, d, double)
#undef __WAVECC_FIRST_API
#undef __WAVECC_RETURN
#undef __WAVECC_CALL

#endif
