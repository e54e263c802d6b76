// Cholesky's factorisation, by halving the matrix until it fits a warp, with its solve, and the inverses of its
// matrix and of a triangle.
#include "runtime/cusolver/arguments.cuh"

namespace wavecc::solver {

// A lane takes a row. The first element is element (first, first) of the whole matrix.
template <typename T>
__global__ void __launch_bounds__(kWarpLanes) factor_tile(const Dense<T> tile, int first, int* info) {
  __shared__ T l[kWarpLanes][kWarpLanes];  // By columns.
  const Slice<T> a = tile[blockIdx.x];
  const int row = threadIdx.x;
  const bool is_row = row < tile.rows;
  for (int column = 0; column <= row && is_row; ++column) l[column][row] = a.get(row, column);
  for (int column = 0; column < tile.rows; ++column) {
    const bool is_active = is_row && row >= column;
    T rest = is_active ? l[column][row] : T(0);
    for (int known = 0; known < column && is_active; ++known) rest -= l[known][row] * conjugate(l[known][column]);
    const RealOf<T> square = __shfl_sync(kWholeWarp, real_part(rest), column);
    if (!(square > 0)) {
      if (row == 0 && info && info[blockIdx.x] == 0) info[blockIdx.x] = first + column + 1;
      return;
    }
    if (is_active) a.set(row, column, l[column][row] = row == column ? T(sqrt(square)) : rest / sqrt(square));
    __syncthreads();
  }
}

template <typename T>
void factor_block(const Dense<T>& a, int first, int* info, cudaStream_t stream) {
  if (a.rows <= kWarpLanes) return run(factor_tile<T>, a.batch_count, kWarpLanes, stream, a, first, info);
  const int half = divide_up(a.rows / 2, kWarpLanes) * kWarpLanes;
  const Dense<T> head = a.block(0, 0, half, half), below = a.block(half, 0, a.rows - half, half);
  factor_block(head, first, info, stream);
  solve_triangular(head, Part::Lower, Diagonal::Stored, below.adjoint(), stream);
  multiply(kMinusOne, below, below.adjoint(), kOne, a.from(half, half), stream, Part::Lower);
  factor_block(a.from(half, half), first + half, info, stream);
}

template <typename T>
void factor_cholesky(const Dense<T>& a, int* info, cudaStream_t stream) {
  clear_info(info, stream, a.batch_count);
  factor_block(a, 0, info, stream);
}

#define INSTANTIATE(T) template void factor_cholesky(const Dense<T>&, int*, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

template <typename T>
void potrf(cublasFillMode_t fill, const Dense<T>& a, int* info, cudaStream_t stream) {
  require(fill != CUBLAS_FILL_MODE_FULL, CUSOLVER_STATUS_EXECUTION_FAILED);  // NVIDIA's status.
  factor_cholesky(as_lower(fill, a), info, stream);
}

template <typename T>
void potrs(const Dense<T>& l, const Dense<T>& b, int* info, cudaStream_t stream) {
  clear_info(info, stream);
  solve_triangular(l, Part::Lower, Diagonal::Stored, b, stream);
  solve_triangular(l.adjoint(), Part::Upper, Diagonal::Stored, b, stream);
}

template <typename T>
void potri(const Dense<T>& l, int* info, cudaStream_t stream) {
  const Temporary<T> inverse(l.rows, l.rows, 1, stream);
  find_zero_on_diagonal(l, &given(info), stream);
  set_to_identity(*inverse, stream);
  solve_triangular(l, Part::Lower, Diagonal::Stored, *inverse, stream);
  multiply(kOne, inverse.adjoint(), *inverse, kZero, l, stream, Part::Lower);
}

template <typename T>
void copy_lower(const Dense<T> from, const Dense<T> to, Diagonal diagonal, const int* info, cudaStream_t stream) {
  for_each(to, stream, [=] __device__(int row, int column, int) {
    const bool is_wanted = row > column || (row == column && diagonal == Diagonal::Stored);
    if (is_wanted && *info == 0) to[0].set(row, column, from[0].get(row, column));
  });
}

// It solves a x = 1 for either triangle, so that the product in that order has the small residual. A singular
// triangle is left as it is.
template <typename T>
void trtri(cublasFillMode_t fill, const Dense<T>& a, cublasDiagType_t diag, int* info, cudaStream_t stream) {
  const Dense<T> l = as_lower(fill, a);
  require(info != nullptr && (diag == CUBLAS_DIAG_UNIT || diag == CUBLAS_DIAG_NON_UNIT));
  const Diagonal diagonal = diag == CUBLAS_DIAG_UNIT ? Diagonal::Unit : Diagonal::Stored;
  const Temporary<T> inverse(l.rows, l.rows, 1, stream);
  diagonal == Diagonal::Unit ? clear_info(info, stream) : find_zero_on_diagonal(l, info, stream);
  set_to_identity(*inverse, stream);
  solve_triangular(a, fill == CUBLAS_FILL_MODE_LOWER ? Part::Lower : Part::Upper, diagonal, *inverse, stream);
  copy_lower(as_lower(fill, *inverse), l, diagonal, info, stream);
}

// l becomes the lower triangle of l^H l.
template <typename T>
void lauum(const Dense<T>& l, int* info, cudaStream_t stream) {
  const Temporary<T> alone(l.rows, l.rows, 1, stream);
  clear_info(&given(info), stream);
  set_to_identity(*alone, stream);
  copy_lower(l, *alone, Diagonal::Stored, info, stream);
  multiply(kOne, alone.adjoint(), *alone, kZero, l, stream, Part::Lower);
}

}  // namespace wavecc::solver

using namespace wavecc::solver;

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cublasFillMode_t fill, int64_t n, cudaDataType a_type, const void* a,
                                             int64_t lda, cudaDataType type, size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t fill,
                                  int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType type, void* work,
                                  size_t size, void* host_work, size_t host_size, int* info) {
  return call(handle, {a_type, type}, [&](cudaStream_t stream, auto* model) {
    Arguments(info, stream).potrf(fill, n, lda);
    factor_cholesky(as_lower(fill, matrix(like(model, a), n, n, lda)), info, stream);
  });
}

cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t fill,
                                  int64_t n, int64_t nrhs, cudaDataType a_type, const void* a, int64_t lda,
                                  cudaDataType b_type, void* b, int64_t ldb, int* info) {
  return call(handle, {a_type, b_type}, [&](cudaStream_t stream, auto* model) {
    Arguments(info, stream).potrs(fill, n, nrhs, lda, ldb);
    potrs(as_lower(fill, matrix(like(model, a), n, n, lda)), matrix(like(model, b), n, nrhs, ldb), info, stream);
  });
}

cusolverStatus_t cusolverDnXtrtri_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill,
                                             cublasDiagType_t diagonal, int64_t n, cudaDataType a_type, void* a,
                                             int64_t lda, size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXtrtri(cusolverDnHandle_t handle, cublasFillMode_t fill, cublasDiagType_t diagonal,
                                  int64_t n, cudaDataType a_type, void* a, int64_t lda, void* work, size_t size,
                                  void* host_work, size_t host_size, int* info) {
  return call(handle, {a_type}, [&](cudaStream_t stream, auto* model) {
    trtri(fill, matrix(like(model, a), n, n, lda), diagonal, info, stream);
  });
}

#define ROUTINES(S, T, Real, sy, Sor)                                                                                  \
  cusolverStatus_t cusolverDn##S##potrf_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a,      \
                                                   int lda, int* lwork) {                                              \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a, int lda,        \
                                        T* work, int lwork, int* info) {                                               \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).potrf(fill, n, lda);                                                                     \
      potrf(fill, matrix(a, n, n, lda), info, stream);                                                                 \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, int nrhs, const T* a, \
                                        int lda, T* b, int ldb, int* info) {                                           \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).potrs(fill, n, nrhs, lda, ldb);                                                          \
      potrs(as_lower(fill, matrix(a, n, n, lda)), matrix(b, n, nrhs, ldb), info, stream);                              \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##potri_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a,      \
                                                   int lda, int* lwork) {                                              \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##potri(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a, int lda,        \
                                        T* work, int lwork, int* info) {                                               \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).potri(fill, n, lda);                                                                     \
      potri(as_lower(fill, matrix(a, n, n, lda)), info, stream);                                                       \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a[],        \
                                               int lda, int* info, int count) {                                        \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).potrf_batched(fill, n, lda, count);                                                      \
      factor_cholesky(as_lower(fill, matrix(a, n, n, lda, count)), info, stream);                                      \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##potrsBatched(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, int nrhs,      \
                                               T* a[], int lda, T* b[], int ldb, int* info, int count) {               \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).potrs_batched(fill, n, nrhs, lda, ldb, count);                                           \
      potrs(as_lower(fill, matrix(a, n, n, lda, count)), matrix(b, n, nrhs, ldb, count), info, stream);                \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##lauum_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a,      \
                                                   int lda, int* lwork) {                                              \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##lauum(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a, int lda,        \
                                        T* work, int lwork, int* info) {                                               \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).lauum(fill, n, lda);                                                                     \
      lauum(as_lower(fill, matrix(a, n, n, lda)), info, stream);                                                       \
    });                                                                                                                \
  }

__WAVECC_SOLVER_TYPES(ROUTINES)
