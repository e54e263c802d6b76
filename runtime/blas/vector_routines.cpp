// cuBLAS: the level-1 routines, gemv, ger, geam and trsm.
#include <algorithm>
#include <memory>

#include "cuda_runtime.h"
#include "runtime/blas/call.h"

using namespace wavecc::blas;

namespace {

using Update = Elementwise::Kind;
using Reduce = Reduction::Kind;

template <typename Real>
constexpr cudaDataType kType = sizeof(Real) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;

// A negative increment runs backwards from the far end.
template <typename Real>
Matrix vector(int n, const Real* data, int increment) {
  if (increment < 0 && n > 0) data -= (n - 1LL) * increment;
  return {const_cast<Real*>(data), increment, 0, 0, kType<Real>};
}

template <typename Real>
Scalar scalar(cublasHandle_t handle, const Real* pointer) {
  return read_scalar(*handle, pointer, kType<Real>);
}

// The scalars come first to last, as many as `kind` has.
template <typename Real, typename... Scalars>
cublasStatus_t update(cublasHandle_t handle, Update kind, int n, const Real* x, int incx, Real* z, int incz,
                      Scalars... scalars) {
  return call(handle, [&] {
    if (n <= 0 || (kind == Update::Scale && incz <= 0)) return;
    Elementwise elementwise = {kind, n, 1, scalar(handle, scalars)...};
    elementwise.x = vector(n, x, incx);
    elementwise.z = vector(n, z, incz);
    require_success(launch(elementwise, handle->stream));
  });
}

template <typename Real, typename Result>
cublasStatus_t reduce(cublasHandle_t handle, Reduce kind, int n, const Real* x, int incx, const Real* y, int incy,
                      Result* result) {
  return call(handle, [&] {
    require(result != nullptr);
    n = kind != Reduce::Dot && incx <= 0 ? 0 : std::max(n, 0);
    Reduction reduction = {kind, n, vector(n, x, incx), vector(n, y, incy), result};
    if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return require_success(launch(reduction, handle->stream));
    require_success(cudaMallocAsync(&reduction.result, sizeof(Result), handle->stream));
    const auto release = [&](void* memory) { cudaFreeAsync(memory, handle->stream); };
    const std::unique_ptr<void, decltype(release)> owner(reduction.result, release);
    require_success(launch(reduction, handle->stream));
    require_success(cudaMemcpyAsync(result, reduction.result, sizeof(Result), cudaMemcpyDefault, handle->stream));
    require_success(cudaStreamSynchronize(handle->stream));
  });
}

template <typename Real>
cublasStatus_t gemv(cublasHandle_t handle, cublasOperation_t operation, int m, int n, const Real* alpha, const Real* a,
                    int lda, const Real* x, int incx, const Real* beta, Real* y, int incy) {
  return call(handle, [&] {
    if (operation != CUBLAS_OP_N) std::swap(m, n);
    const Matrix matrix = matrix_operand(operation, a, kType<Real>, m, n, lda);
    require(incx != 0 && incy != 0);
    if (m == 0 || n == 0) return;
    require(x != nullptr && y != nullptr);
    const Gemv product = {
        m, n, 1, scalar(handle, alpha), scalar(handle, beta), matrix, vector(n, x, incx), vector(m, y, incy)};
    require_success(launch(product, handle->stream));
  });
}

template <typename Real>
cublasStatus_t ger(cublasHandle_t handle, int m, int n, const Real* alpha, const Real* x, int incx, const Real* y,
                   int incy, Real* a, int lda) {
  return call(handle, [&] {
    const Matrix matrix = matrix_operand(CUBLAS_OP_N, a, kType<Real>, m, n, lda);
    require(incx != 0 && incy != 0);
    if (m == 0 || n == 0) return;
    require(y != nullptr);
    const Elementwise product = {Update::AddProduct,
                                 m,
                                 n,
                                 scalar(handle, alpha),
                                 {},
                                 vector(m, x, incx),
                                 transposed(vector(n, y, incy)),
                                 matrix};
    require_success(launch(product, handle->stream));
  });
}

template <typename Real>
cublasStatus_t geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                    const Real* alpha, const Real* a, int lda, const Real* beta, const Real* b, int ldb, Real* c,
                    int ldc) {
  return call(handle, [&] {
    require((a != c || (transa == CUBLAS_OP_N && lda == ldc)) && (b != c || (transb == CUBLAS_OP_N && ldb == ldc)));
    const Elementwise sum = {Update::Combine,
                             m,
                             n,
                             scalar(handle, alpha),
                             scalar(handle, beta),
                             matrix_operand(transa, a, kType<Real>, m, n, lda),
                             matrix_operand(transb, b, kType<Real>, m, n, ldb),
                             matrix_operand(CUBLAS_OP_N, c, kType<Real>, m, n, ldc)};
    if (m != 0 && n != 0) require_success(launch(sum, handle->stream));
  });
}

// x a = b is the same problem as its transpose, which has a on the left.
template <typename Real>
cublasStatus_t trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t operation,
                    cublasDiagType_t diagonal, int m, int n, const Real* alpha, const void* a, int lda, const void* b,
                    int ldb, int batch_count, bool are_pointer_arrays) {
  return call(handle, [&] {
    require(batch_count >= 0 && fill != CUBLAS_FILL_MODE_FULL);
    const int order = side == CUBLAS_SIDE_LEFT ? m : n;
    TriangularSolve solve = {m,
                             n,
                             batch_count,
                             scalar(handle, alpha),
                             matrix_operand(operation, a, kType<Real>, order, order, lda),
                             matrix_operand(CUBLAS_OP_N, b, kType<Real>, m, n, ldb),
                             (fill == CUBLAS_FILL_MODE_UPPER) == (operation == CUBLAS_OP_N),
                             diagonal == CUBLAS_DIAG_UNIT};
    solve.a.is_pointer_array = solve.b.is_pointer_array = are_pointer_arrays;
    if (side == CUBLAS_SIDE_RIGHT)
      solve = {n,
               m,
               batch_count,
               solve.alpha,
               transposed(solve.a),
               transposed(solve.b),
               !solve.is_upper,
               solve.has_unit_diagonal};
    if (m != 0 && n != 0) require_success(launch(solve, handle->stream));
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type.
#define VECTOR_ROUTINES(S, s, Real)                                                                                   \
  cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const Real* x, int incx, int* result) {               \
    return reduce(handle, Reduce::IndexOfLargest, n, x, incx, x, incx, result);                                       \
  }                                                                                                                   \
  cublasStatus_t cublasI##s##amin(cublasHandle_t handle, int n, const Real* x, int incx, int* result) {               \
    return reduce(handle, Reduce::IndexOfSmallest, n, x, incx, x, incx, result);                                      \
  }                                                                                                                   \
  cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const Real* x, int incx, Real* result) {               \
    return reduce(handle, Reduce::AbsoluteSum, n, x, incx, x, incx, result);                                          \
  }                                                                                                                   \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const Real* x, int incx, Real* result) {               \
    return reduce(handle, Reduce::Norm, n, x, incx, x, incx, result);                                                 \
  }                                                                                                                   \
  cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const Real* x, int incx, const Real* y, int incy,       \
                                Real* result) {                                                                       \
    return reduce(handle, Reduce::Dot, n, x, incx, y, incy, result);                                                  \
  }                                                                                                                   \
  cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const Real* alpha, Real* x, int incx) {                \
    return update(handle, Update::Scale, n, x, incx, x, incx, alpha);                                                 \
  }                                                                                                                   \
  cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const Real* alpha, const Real* x, int incx, Real* y,   \
                                 int incy) {                                                                          \
    return update(handle, Update::AddProduct, n, x, incx, y, incy, alpha);                                            \
  }                                                                                                                   \
  cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const Real* x, int incx, Real* y, int incy) {          \
    return update(handle, Update::Copy, n, x, incx, y, incy);                                                         \
  }                                                                                                                   \
  cublasStatus_t cublas##S##swap(cublasHandle_t handle, int n, Real* x, int incx, Real* y, int incy) {                \
    return update(handle, Update::Swap, n, x, incx, y, incy);                                                         \
  }                                                                                                                   \
  cublasStatus_t cublas##S##rot(cublasHandle_t handle, int n, Real* x, int incx, Real* y, int incy,                   \
                                const Real* cosine, const Real* sine) {                                               \
    return update(handle, Update::Rotate, n, x, incx, y, incy, cosine, sine);                                         \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t operation, int m, int n, const Real* alpha, \
                                 const Real* a, int lda, const Real* x, int incx, const Real* beta, Real* y,          \
                                 int incy) {                                                                          \
    return gemv(handle, operation, m, n, alpha, a, lda, x, incx, beta, y, incy);                                      \
  }                                                                                                                   \
  cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const Real* alpha, const Real* x, int incx,      \
                                const Real* y, int incy, Real* a, int lda) {                                          \
    return ger(handle, m, n, alpha, x, incx, y, incy, a, lda);                                                        \
  }                                                                                                                   \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,    \
                                 int n, const Real* alpha, const Real* a, int lda, const Real* beta, const Real* b,   \
                                 int ldb, Real* c, int ldc) {                                                         \
    return geam(handle, transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc);                                   \
  }

#define SOLVE_ROUTINES(S, Real)                                                                                \
  cublasStatus_t cublas##S##trsm(__WAVECC_SOLVE(Real), const Real* a, int lda, Real* b, int ldb) {             \
    return trsm(handle, side, fill, trans, diagonal, m, n, alpha, a, lda, b, ldb, 1, false);                   \
  }                                                                                                            \
  cublasStatus_t cublas##S##trsmBatched(__WAVECC_SOLVE(Real), const Real* const a[], int lda, Real* const b[], \
                                        int ldb, int batch_count) {                                            \
    return trsm(handle, side, fill, trans, diagonal, m, n, alpha, a, lda, b, ldb, batch_count, true);          \
  }
// NOLINTEND(bugprone-macro-parentheses)

VECTOR_ROUTINES(S, s, float)
VECTOR_ROUTINES(D, d, double)
SOLVE_ROUTINES(S, float)
SOLVE_ROUTINES(D, double)
