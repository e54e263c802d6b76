// cuBLAS's factorisations and solves of many matrices. Where `info` is the host's, it names a bad argument as LAPACK
// does.
#include "runtime/blas/factors.cuh"
#include "runtime/blas/operands.cuh"

namespace wavecc::blas {

struct Argument {
  int number;
  bool is_valid;
};

void check_arguments(int* info, std::initializer_list<Argument> arguments) {
  require(info != nullptr);
  for (const Argument& argument : arguments) {
    *info = argument.is_valid ? 0 : -argument.number;
    require(argument.is_valid);
  }
}

template <typename T>
void getrs(cublasHandle_t handle, cublasOperation_t operation, int n, int columns, const T* const* a, int lda,
           const int* pivots, T* const* b, int ldb, int* info, int count) {
  check_arguments(info, {{1, operation <= CUBLAS_OP_C},
                         {2, n >= 0},
                         {3, columns >= 0},
                         {5, lda >= std::max(n, 1)},
                         {8, ldb >= std::max(n, 1)}});
  solve_lu(operands(a, n, n, lda, count), {const_cast<int*>(pivots), n}, static_cast<Transposition>(operation),
           operands(b, n, columns, ldb, count), handle->stream);
}

template <typename T>
void invert_factors(const Dense<T>& factors, const int* pivots, const Dense<T>& inverse, int* info,
                    cudaStream_t stream) {
  find_zero_on_diagonal(factors, info, stream);
  set_to_identity(inverse, stream);
  solve_lu(factors, {const_cast<int*>(pivots), factors.rows}, Transposition::None, inverse, stream);
}

template <typename T>
void invert(const Dense<T>& a, const Dense<T>& inverse, int* info, cudaStream_t stream) {
  constexpr int kGreatestOrder = 32;  // NVIDIA's limit.
  require(a.rows <= kGreatestOrder);
  const Temporary<T> factors(a.rows, a.rows, a.batch_count, stream);
  const Scratch<int> pivots(size_t{1} * a.rows * a.batch_count, stream);
  copy(a, *factors, stream);
  factor_lu(*factors, {pivots.get(), a.rows}, nullptr, stream);
  invert_factors(*factors, pivots.get(), inverse, info, stream);
}

template <typename T>
void geqrf(cublasHandle_t handle, int m, int n, T* const* a, int lda, T* const* tau, int* info, int count) {
  check_arguments(info, {{1, m >= 0}, {2, n >= 0}, {4, lda >= std::max(m, 1)}});
  factor_qr(operands(a, m, n, lda, count), dense(tau, std::min(m, n), 1, 0, count), handle->stream);
}

template <typename T>
void gels(cublasHandle_t handle, cublasOperation_t operation, int m, int n, int columns, T* const* a, int lda,
          T* const* c, int ldc, int* info, int* singular, int count) {
  check_arguments(
      info, {{2, m >= 0}, {3, n >= 0}, {4, columns >= 0}, {6, lda >= std::max(m, 1)}, {8, ldc >= std::max(m, 1)}});
  require(operation == CUBLAS_OP_N && m >= n, CUBLAS_STATUS_NOT_SUPPORTED);  // As in NVIDIA's.
  const auto matrix = operands(a, m, n, lda, count), right = operands(c, m, columns, ldc, count);
  const Temporary<NumberOf<T>> tau(n, 1, count, handle->stream);
  factor_qr(matrix, tau, handle->stream);
  apply_q(matrix, tau, Transposition::Adjoint, right, handle->stream);
  if (singular != nullptr) find_zero_on_diagonal(matrix, singular, handle->stream);
  solve_triangular(matrix.row_range(0, n), Part::Upper, Diagonal::Stored, right.row_range(0, n), handle->stream);
}

}  // namespace wavecc::blas

using namespace wavecc::blas;

#define ALL_NARROW_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                    \
  cublasStatus_t cublas##S##getrfBatched##w(cublasHandle_t handle, Int n, T* const a[], Int lda, int* pivots,         \
                                            int* info, Int batchCount) {                                              \
    return call(handle, [&] { factor_lu(operands(a, n, n, lda, batchCount), {pivots, n}, info, handle->stream); });   \
  }                                                                                                                   \
  cublasStatus_t cublas##S##getrsBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int n, Int nrhs,          \
                                            const T* const a[], Int lda, const int* pivots, T* const b[], Int ldb,    \
                                            int* info, Int batchCount) {                                              \
    return call(handle, [&] { getrs(handle, trans, n, nrhs, a, lda, pivots, b, ldb, info, batchCount); });            \
  }                                                                                                                   \
  cublasStatus_t cublas##S##getriBatched##w(cublasHandle_t handle, Int n, const T* const a[], Int lda,                \
                                            const int* pivots, T* const c[], Int ldc, int* info, Int batchCount) {    \
    return call(handle, [&] {                                                                                         \
      invert_factors(operands(a, n, n, lda, batchCount), pivots, operands(c, n, n, ldc, batchCount), info,            \
                     handle->stream);                                                                                 \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##matinvBatched##w(cublasHandle_t handle, Int n, const T* const a[], Int lda, T* const c[], \
                                             Int ldc, int* info, Int batchCount) {                                    \
    return call(handle, [&] {                                                                                         \
      invert(operands(a, n, n, lda, batchCount), operands(c, n, n, ldc, batchCount), info, handle->stream);           \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##geqrfBatched##w(cublasHandle_t handle, Int m, Int n, T* const a[], Int lda,               \
                                            T* const tau[], int* info, Int batchCount) {                              \
    return call(handle, [&] { geqrf(handle, m, n, a, lda, tau, info, batchCount); });                                 \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gelsBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n, Int nrhs,    \
                                           T* const a[], Int lda, T* const c[], Int ldc, int* info, int* singular,    \
                                           Int batchCount) {                                                          \
    return call(handle, [&] { gels(handle, trans, m, n, nrhs, a, lda, c, ldc, info, singular, batchCount); });        \
  }

__WAVECC_BLAS_ALL_NARROW(ALL_NARROW_ROUTINES)
