// cuSOLVER's LU and QR routines, on the factorisations that it shares with cuBLAS.
#include "runtime/cusolver/arguments.cuh"

namespace wavecc::solver {

template <typename From, typename To>
void convert(const From* from, To* to, int count, cudaStream_t stream) {
  numerics::for_each(count, stream, [=] __device__(long long index) { to[index] = from[index]; });
}

template <typename T>
void getrf(int m, int n, T* a, int lda, int* pivots, int* info, cudaStream_t stream) {
  if (Arguments(info, stream).accepts_getrf(m, n, lda)) factor_lu(matrix(a, m, n, lda), {pivots}, info, stream);
}

template <typename T>
void getrf(const Dense<T>& a, int64_t* pivots, int* info, cudaStream_t stream) {
  const int count = pivots ? std::min(a.rows, a.columns) : 0;
  const Scratch<int> narrow(count, stream);
  factor_lu(a, {pivots ? narrow.get() : nullptr}, info, stream);
  convert(narrow.get(), pivots, count, stream);
}

template <typename T>
void getrs(cublasOperation_t operation, const Dense<T>& factors, const int* pivots, const Dense<T>& b, int* info,
           cudaStream_t stream) {
  require(operation <= CUBLAS_OP_C);
  clear_info(info, stream);
  solve_lu(factors, {const_cast<int*>(pivots)}, static_cast<Transposition>(operation), b, stream);
}

template <typename T>
void getrs(cublasOperation_t operation, const Dense<T>& factors, const int64_t* pivots, const Dense<T>& b, int* info,
           cudaStream_t stream) {
  const Scratch<int> narrow(b.rows, stream);
  convert(pivots, narrow.get(), pivots ? b.rows : 0, stream);
  getrs(operation, factors, pivots ? narrow.get() : nullptr, b, info, stream);
}

// A thread takes a column. Rows count from 1, and a negative increment makes the exchanges from the last.
template <typename T>
void laswp(const Dense<T> a, int first, int last, const int* pivots, int increment, cudaStream_t stream) {
  require(first >= 1 && last >= first);
  numerics::for_each(increment == 0 ? 0 : a.columns, stream, [=] __device__(long long column) {
    for (int step = 0; step <= last - first; ++step) {
      const int row = increment > 0 ? first + step : last - step;
      const int partner = pivots[first - 1 + 1LL * (row - first) * abs(increment)];
      const T own = a[0].stored(row - 1, column);
      a[0].stored(row - 1, column) = a[0].stored(partner - 1, column);
      a[0].stored(partner - 1, column) = own;
    }
  });
}

template <typename T>
void geqrf(const Dense<T>& a, const void* tau, int* info, cudaStream_t stream) {
  clear_info(info, stream);
  factor_qr(a, column(static_cast<const T*>(tau), std::min(a.rows, a.columns)), stream);
}

// c q is the adjoint of q^H c^H.
template <typename T>
void unmqr(cublasSideMode_t side, cublasOperation_t operation, int count, const T* a, int lda, const T* tau,
           const Dense<NumberOf<T>>& c, int* info, cudaStream_t stream) {
  const bool is_left = side == CUBLAS_SIDE_LEFT;
  const auto target = is_left ? c : c.adjoint();
  const Transposition transposition =
      (operation == CUBLAS_OP_N) == is_left ? Transposition::None : Transposition::Adjoint;
  apply_q(matrix(a, target.rows, count, lda), column(tau, count), transposition, target, stream);
  clear_info(info, stream);
}

template <typename T>
void ungqr(const Dense<T>& a, const Dense<T>& tau, int* info, cudaStream_t stream) {
  const Temporary<T> reflectors(a.rows, tau.rows, 1, stream);
  clear_info(info, stream);
  copy(a, *reflectors, stream);
  set_to_identity(a, stream);
  apply_q(*reflectors, tau, Transposition::None, a, stream);
}

}  // namespace wavecc::solver

using namespace wavecc::solver;

cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda, cudaDataType type,
                                             size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                  cudaDataType a_type, void* a, int64_t lda, int64_t* pivots, cudaDataType type,
                                  void* work, size_t size, void* host_work, size_t host_size, int* info) {
  return call(handle, {a_type, type}, [&](cudaStream_t stream, auto* model) {
    if (!Arguments(info, stream).accepts_getrf(m, n, lda)) return;
    getrf(matrix(like(model, a), m, n, lda), pivots, info, stream);
  });
}

cusolverStatus_t cusolverDnXgetrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasOperation_t operation,
                                  int64_t n, int64_t nrhs, cudaDataType a_type, const void* a, int64_t lda,
                                  const int64_t* pivots, cudaDataType b_type, void* b, int64_t ldb, int* info) {
  return call(handle, {a_type, b_type}, [&](cudaStream_t stream, auto* model) {
    getrs(operation, matrix(like(model, a), n, n, lda), pivots, matrix(like(model, b), n, nrhs, ldb), info, stream);
  });
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda, cudaDataType tau_type,
                                             const void* tau, cudaDataType type, size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                  cudaDataType a_type, void* a, int64_t lda, cudaDataType tau_type, void* tau,
                                  cudaDataType type, void* work, size_t size, void* host_work, size_t host_size,
                                  int* info) {
  return call(handle, {a_type, tau_type, type}, [&](cudaStream_t stream, auto* model) {
    Arguments(info, stream).geqrf(m, n, lda);
    geqrf(matrix(like(model, a), m, n, lda), tau, info, stream);
  });
}

#define ROUTINES(S, T, Real, sy, Sor)                                                                                  \
  cusolverStatus_t cusolverDn##S##getrf_bufferSize(cusolverDnHandle_t handle, int m, int n, T* a, int lda,             \
                                                   int* lwork) {                                                       \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##getrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* work, int* pivots,  \
                                        int* info) {                                                                   \
    return call(handle, [&](cudaStream_t stream) { getrf(m, n, a, lda, pivots, info, stream); });                      \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##getrs(cusolverDnHandle_t handle, cublasOperation_t operation, int n, int nrhs,       \
                                        const T* a, int lda, const int* pivots, T* b, int ldb, int* info) {            \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      getrs(operation, matrix(a, n, n, lda), pivots, matrix(b, n, nrhs, ldb), info, stream);                           \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##geqrf_bufferSize(cusolverDnHandle_t handle, int m, int n, T* a, int lda,             \
                                                   int* lwork) {                                                       \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##geqrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* tau, T* work,       \
                                        int lwork, int* info) {                                                        \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).geqrf(m, n, lda);                                                                        \
      geqrf(matrix(a, m, n, lda), tau, info, stream);                                                                  \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##Sor##mqr_bufferSize(cusolverDnHandle_t handle, cublasSideMode_t side,                   \
                                                   cublasOperation_t operation, int m, int n, int k, const T* a,       \
                                                   int lda, const T* tau, const T* c, int ldc, int* lwork) {           \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##Sor##mqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, \
                                        int m, int n, int k, const T* a, int lda, const T* tau, T* c, int ldc,         \
                                        T* work, int lwork, int* info) {                                               \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).unmqr<NumberOf<T>>(side, operation, m, n, k, lda, ldc);                                  \
      unmqr(side, operation, k, a, lda, tau, matrix(c, m, n, ldc), info, stream);                                      \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##Sor##gqr_bufferSize(cusolverDnHandle_t handle, int m, int n, int k, const T* a,         \
                                                   int lda, const T* tau, int* lwork) {                                \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##Sor##gqr(cusolverDnHandle_t handle, int m, int n, int k, T* a, int lda, const T* tau,   \
                                        T* work, int lwork, int* info) {                                               \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).ungqr(m, n, k, lda);                                                                     \
      ungqr(matrix(a, m, n, lda), column(tau, k), info, stream);                                                       \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##laswp(cusolverDnHandle_t handle, int n, T* a, int lda, int first, int last,          \
                                        const int* pivots, int increment) {                                            \
    return call(handle,                                                                                                \
                [&](cudaStream_t stream) { laswp(matrix(a, lda, n, lda), first, last, pivots, increment, stream); });  \
  }

__WAVECC_SOLVER_TYPES(ROUTINES)
