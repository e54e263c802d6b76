// cuBLAS's routines on a matrix and vectors.
#include <optional>

#include "runtime/blas/structured.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

// A warp takes a row.
template <typename T>
__global__ void __launch_bounds__(kBlock)
    multiply_structured(Scalar first, const Structured<T> a, const Dense<T> x, Scalar second, const Dense<T> y) {
  const long long row = (1LL * blockIdx.x * kBlock + threadIdx.x) / kWarpLanes;
  const int lane = threadIdx.x % kWarpLanes;
  const T alpha = value_of<T>(first), beta = value_of<T>(second);
  const long long end = row < y.rows && alpha != T(0) ? min(row + a.reach_right() + 1, 0LL + x.rows) : 0;
  T sum = 0;
  for (long long column = max(row - a.reach_left(), 0LL) + lane; column < end; column += kWarpLanes)
    sum += a.get(row, column) * x[0].get(column, 0);
  sum = alpha * merge_in_warp(sum);
  if (row < y.rows && lane == 0) y[0].set(row, 0, beta == T(0) ? sum : sum + beta * y[0].get(row, 0));
}

template <typename T>
void multiply(Scalar alpha, const Structured<T>& a, const Dense<T>& x, Scalar beta, const Dense<T>& y,
              cudaStream_t stream) {
  if (x.rows != 0)
    run(multiply_structured<T>, divide_up(y.rows, kBlock / kWarpLanes), kBlock, stream, alpha, a, x, beta, y);
}

template <typename T>
void multiply_in_place(const Structured<T>& a, const Dense<T>& x, cudaStream_t stream) {
  const Temporary<T> old(x.rows, 1, 1, stream);
  copy(x, *old, stream);
  multiply(kOne, a, *old, kZero, x, stream);
}

// One block, a column at a time. It is for banded and packed storage, which no matrix product can read.
template <typename T>
__global__ void __launch_bounds__(kBlock) substitute_structured(const Structured<T> a, const Dense<T> vector) {
  const Slice<T> x = vector[0];
  const int reach = max(a.below, a.above), direction = a.reach_right() == 0 ? 1 : -1;
  for (int step = 0; step < a.rows; ++step) {
    const int known = direction > 0 ? step : a.rows - 1 - step;
    const T solved = x.get(known, 0) / a.get(known, known);
    for (int distance = 1 + threadIdx.x; distance <= min(reach, a.rows - 1 - step); distance += blockDim.x) {
      const int row = known + direction * distance;
      x.set(row, 0, x.get(row, 0) - a.get(row, known) * solved);
    }
    __syncthreads();
    if (threadIdx.x == 0) x.set(known, 0, solved);
  }
}

template <typename T>
void solve_in_place(const Structured<T>& a, const Dense<T>& x, cudaStream_t stream) {
  if (a.storage != Storage::Full)
    return run(substitute_structured<T>, 1, threads_for(std::max(a.below, a.above)), stream, a, x);
  const Part part = (a.above == 0) == (a.operation == CUBLAS_OP_N) ? Part::Lower : Part::Upper;
  solve_triangular(operand(a.data, a.rows, a.rows, a.leading_dimension, a.operation), part, a.diagonal, x, stream);
}

enum class Terms : uint8_t { One, Two };

// a += alpha x y', and with two terms alpha' y x' too. The mark conjugates if `a` is Hermitian.
template <typename T>
void add_products(Scalar factor, const Dense<T> x, const Dense<T> y, Terms terms, const Structured<T> a,
                  cudaStream_t stream) {
  numerics::for_each(a.rows, a.columns, 1, stream, [=] __device__(int row, int column, int) {
    const T alpha = value_of<T>(factor);
    const bool is_hermitian = a.shape == Shape::Hermitian;
    if (alpha == T(0) || !a.is_stored(row, column)) return;
    T sum = a.stored(row, column) + alpha * x[0].get(row, 0) * conjugate_if(is_hermitian, y[0].get(column, 0));
    if (terms == Terms::Two) sum += y[0].get(row, 0) * conjugate_if(is_hermitian, alpha * x[0].get(column, 0));
    a.stored(row, column) = is_hermitian && row == column ? T(real_part(sum)) : sum;
  });
}

template <typename T>
void ger(cublasHandle_t handle, Mirror mirror, Size m, Size n, const T* alpha, const T* x, long long incx, const T* y,
         long long incy, T* a, long long lda) {
  require(lda >= std::max<int>(m, 1));
  const Structured<NumberOf<T>> whole = {reinterpret_cast<NumberOf<T>*>(a), lda, Storage::Full, m, n, m, n};
  const auto left = vector(m, x, incx), right = vector(n, y, incy);
  if (m == 0 || n == 0) return;
  add_products(scalar(handle, alpha), left, mirror == Mirror::Conjugate ? right.conjugated() : right, Terms::One, whole,
               handle->stream);
}

// Each of a batch of arrays, given by their addresses or by the first and a stride.
struct Batch {
  const void* data;
  long long stride = 0;
  bool is_pointer_array = false;
  std::optional<cudaDataType> narrow_type = {};  // If it is stored in fewer bits than the arithmetic's.

  Batch as(cudaDataType type) const { return {data, stride, is_pointer_array, type}; }

  template <typename T>
  Dense<T> of(Dense<T> one, int count) const {
    one.matrix.type = narrow_type.value_or(one.matrix.type);
    one.matrix.data = const_cast<void*>(data);
    one.matrix.batch_stride = stride;
    one.matrix.is_pointer_array = is_pointer_array;
    one.batch_count = count;
    return one;
  }
};

Batch addresses(const void* pointers) { return {pointers, 0, true}; }

template <typename T>
void gemv(cublasHandle_t handle, cublasOperation_t operation, Size m, Size n, const T* alpha, Batch a, long long lda,
          Batch x, long long incx, const T* beta, Batch y, long long incy, Size count) {
  if (is_transposed(operation)) std::swap(m, n);
  const T* const none = nullptr;
  const auto matrix = a.of(operand(none, m, n, lda, operation), count);
  const auto from = x.of(vector(n, none, incx), count), to = y.of(vector(m, none, incy), count);
  require(count >= 0);
  if (matrix.is_empty()) return;
  require(x.data != nullptr && y.data != nullptr);
  multiply(scalar(handle, alpha), matrix, from, scalar(handle, beta), to, handle->stream);
}

template <typename T>
void gbmv(cublasHandle_t handle, cublasOperation_t operation, Size m, Size n, Size below, Size above, const T* alpha,
          const T* a, long long lda, const T* x, long long incx, const T* beta, T* y, long long incy) {
  require(below >= 0 && above >= 0 && lda > 0LL + below + above);
  const Structured<NumberOf<T>> band = {
      reinterpret_cast<NumberOf<T>*>(const_cast<T*>(a)), lda, Storage::Banded, m, n, below, above};
  if (is_transposed(operation)) std::swap(m, n);
  multiply(scalar(handle, alpha), applied(band, operation), vector(n, x, incx), scalar(handle, beta),
           vector(m, y, incy), handle->stream);
}

}  // namespace wavecc::blas

using namespace wavecc::blas;

// The symmetric and Hermitian routines differ in their names, and in the type of the factor of a rank-one update.
#define FULL_ROUTINES(PREFIX, SHAPE, T, Factor, Int, w)                                                             \
  cublasStatus_t cublas##PREFIX##mv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha,         \
                                       const T* a, Int lda, const T* x, Int incx, const T* beta, T* y, Int incy) {  \
    return call(handle, [&] {                                                                                       \
      multiply(scalar(handle, alpha), triangle(Storage::Full, SHAPE, fill, n, 0, a, lda), vector(Size(n), x, incx), \
               scalar(handle, beta), vector(Size(n), y, incy), handle->stream);                                     \
    });                                                                                                             \
  }                                                                                                                 \
  cublasStatus_t cublas##PREFIX##r##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const Factor* alpha,     \
                                      const T* x, Int incx, T* a, Int lda) {                                        \
    return call(handle, [&] {                                                                                       \
      add_products(scalar(handle, alpha), vector(Size(n), x, incx), vector(Size(n), x, incx), Terms::One,           \
                   triangle(Storage::Full, SHAPE, fill, n, 0, a, lda), handle->stream);                             \
    });                                                                                                             \
  }                                                                                                                 \
  cublasStatus_t cublas##PREFIX##r2##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha,         \
                                       const T* x, Int incx, const T* y, Int incy, T* a, Int lda) {                 \
    return call(handle, [&] {                                                                                       \
      add_products(scalar(handle, alpha), vector(Size(n), x, incx), vector(Size(n), y, incy), Terms::Two,           \
                   triangle(Storage::Full, SHAPE, fill, n, 0, a, lda), handle->stream);                             \
    });                                                                                                             \
  }

// For banded and packed matrices.
#define COMPACT_ROUTINES(PREFIX, SHAPE, T, Factor, Int, w)                                                            \
  cublasStatus_t cublas##PREFIX##bmv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, Int k, const T* alpha,   \
                                        const T* a, Int lda, const T* x, Int incx, const T* beta, T* y, Int incy) {   \
    return call(handle, [&] {                                                                                         \
      multiply(scalar(handle, alpha), triangle(Storage::Banded, SHAPE, fill, n, k, a, lda), vector(Size(n), x, incx), \
               scalar(handle, beta), vector(Size(n), y, incy), handle->stream);                                       \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##PREFIX##pmv##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha,          \
                                        const T* a, const T* x, Int incx, const T* beta, T* y, Int incy) {            \
    return call(handle, [&] {                                                                                         \
      multiply(scalar(handle, alpha), triangle(Storage::Packed, SHAPE, fill, n, 0, a, 0), vector(Size(n), x, incx),   \
               scalar(handle, beta), vector(Size(n), y, incy), handle->stream);                                       \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##PREFIX##pr##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const Factor* alpha,      \
                                       const T* x, Int incx, T* a) {                                                  \
    return call(handle, [&] {                                                                                         \
      add_products(scalar(handle, alpha), vector(Size(n), x, incx), vector(Size(n), x, incx), Terms::One,             \
                   triangle(Storage::Packed, SHAPE, fill, n, 0, a, 0), handle->stream);                               \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##PREFIX##pr2##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha,          \
                                        const T* x, Int incx, const T* y, Int incy, T* a) {                           \
    return call(handle, [&] {                                                                                         \
      add_products(scalar(handle, alpha), vector(Size(n), x, incx), vector(Size(n), y, incy), Terms::Two,             \
                   triangle(Storage::Packed, SHAPE, fill, n, 0, a, 0), handle->stream);                               \
    });                                                                                                               \
  }

#define ALL_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                           \
  cublasStatus_t cublas##S##gemv##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n, const T* alpha,     \
                                    const T* a, Int lda, const T* x, Int incx, const T* beta, T* y, Int incy) {       \
    return call(handle, [&] { gemv(handle, trans, m, n, alpha, {a}, lda, {x}, incx, beta, {y}, incy, 1); });          \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gemvBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,              \
                                           const T* alpha, const T* const a[], Int lda, const T* const x[], Int incx, \
                                           const T* beta, T* const y[], Int incy, Int batchCount) {                   \
    return call(handle, [&] {                                                                                         \
      gemv(handle, trans, m, n, alpha, addresses(a), lda, addresses(x), incx, beta, addresses(y), incy, batchCount);  \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gemvStridedBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,       \
                                                  const T* alpha, const T* a, Int lda, long long strideA, const T* x, \
                                                  Int incx, long long strideX, const T* beta, T* y, Int incy,         \
                                                  long long strideY, Int batchCount) {                                \
    return call(handle, [&] {                                                                                         \
      gemv(handle, trans, m, n, alpha, {a, strideA}, lda, {x, strideX}, incx, beta, {y, strideY}, incy, batchCount);  \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##gbmv##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n, Int kl, Int ku,     \
                                    const T* alpha, const T* a, Int lda, const T* x, Int incx, const T* beta, T* y,   \
                                    Int incy) {                                                                       \
    return call(handle, [&] { gbmv(handle, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy); });           \
  }                                                                                                                   \
  FULL_ROUTINES(S##sy, Shape::Symmetric, T, T, Int, w)                                                                \
  cublasStatus_t cublas##S##trmv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,            \
                                    cublasDiagType_t diagonal, Int n, const T* a, Int lda, T* x, Int incx) {          \
    return call(handle, [&] {                                                                                         \
      multiply_in_place(applied(triangle(Storage::Full, Shape::Zero, fill, n, 0, a, lda), trans, diagonal),           \
                        vector(Size(n), x, incx), handle->stream);                                                    \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##trsv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,            \
                                    cublasDiagType_t diagonal, Int n, const T* a, Int lda, T* x, Int incx) {          \
    return call(handle, [&] {                                                                                         \
      solve_in_place(applied(triangle(Storage::Full, Shape::Zero, fill, n, 0, a, lda), trans, diagonal),              \
                     vector(Size(n), x, incx), handle->stream);                                                       \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##tbmv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,            \
                                    cublasDiagType_t diagonal, Int n, Int k, const T* a, Int lda, T* x, Int incx) {   \
    return call(handle, [&] {                                                                                         \
      multiply_in_place(applied(triangle(Storage::Banded, Shape::Zero, fill, n, k, a, lda), trans, diagonal),         \
                        vector(Size(n), x, incx), handle->stream);                                                    \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##tbsv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,            \
                                    cublasDiagType_t diagonal, Int n, Int k, const T* a, Int lda, T* x, Int incx) {   \
    return call(handle, [&] {                                                                                         \
      solve_in_place(applied(triangle(Storage::Banded, Shape::Zero, fill, n, k, a, lda), trans, diagonal),            \
                     vector(Size(n), x, incx), handle->stream);                                                       \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##tpmv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,            \
                                    cublasDiagType_t diagonal, Int n, const T* a, T* x, Int incx) {                   \
    return call(handle, [&] {                                                                                         \
      multiply_in_place(applied(triangle(Storage::Packed, Shape::Zero, fill, n, 0, a, 0), trans, diagonal),           \
                        vector(Size(n), x, incx), handle->stream);                                                    \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##tpsv##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,            \
                                    cublasDiagType_t diagonal, Int n, const T* a, T* x, Int incx) {                   \
    return call(handle, [&] {                                                                                         \
      solve_in_place(applied(triangle(Storage::Packed, Shape::Zero, fill, n, 0, a, 0), trans, diagonal),              \
                     vector(Size(n), x, incx), handle->stream);                                                       \
    });                                                                                                               \
  }

#define REAL_ROUTINES(S, lower, ToReal, ByReal, T, Real, Int, w)                                              \
  cublasStatus_t cublas##S##ger##w(cublasHandle_t handle, Int m, Int n, const T* alpha, const T* x, Int incx, \
                                   const T* y, Int incy, T* a, Int lda) {                                     \
    return call(handle, [&] { ger(handle, Mirror::Plain, m, n, alpha, x, incx, y, incy, a, lda); });          \
  }                                                                                                           \
  COMPACT_ROUTINES(S##s, Shape::Symmetric, T, Real, Int, w)

#define COMPLEX_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                \
  cublasStatus_t cublas##S##geru##w(cublasHandle_t handle, Int m, Int n, const T* alpha, const T* x, Int incx, \
                                    const T* y, Int incy, T* a, Int lda) {                                     \
    return call(handle, [&] { ger(handle, Mirror::Plain, m, n, alpha, x, incx, y, incy, a, lda); });           \
  }                                                                                                            \
  cublasStatus_t cublas##S##gerc##w(cublasHandle_t handle, Int m, Int n, const T* alpha, const T* x, Int incx, \
                                    const T* y, Int incy, T* a, Int lda) {                                     \
    return call(handle, [&] { ger(handle, Mirror::Conjugate, m, n, alpha, x, incx, y, incy, a, lda); });       \
  }                                                                                                            \
  FULL_ROUTINES(S##he, Shape::Hermitian, T, Real, Int, w)                                                      \
  COMPACT_ROUTINES(S##h, Shape::Hermitian, T, Real, Int, w)

#define MIXED_ROUTINES(NAME, In, in, Out, out, Int, w)                                                                 \
  cublasStatus_t cublas##NAME##gemvBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,            \
                                              const float* alpha, const In* const a[], Int lda, const In* const x[],   \
                                              Int incx, const float* beta, Out* const y[], Int incy, Int batchCount) { \
    return call(handle, [&] {                                                                                          \
      gemv(handle, trans, m, n, alpha, addresses(a).as(in), lda, addresses(x).as(in), incx, beta,                      \
           addresses(y).as(out), incy, batchCount);                                                                    \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##NAME##gemvStridedBatched##w(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,     \
                                                     const float* alpha, const In* a, Int lda, long long strideA,      \
                                                     const In* x, Int incx, long long strideX, const float* beta,      \
                                                     Out* y, Int incy, long long strideY, Int batchCount) {            \
    return call(handle, [&] {                                                                                          \
      gemv(handle, trans, m, n, alpha, Batch{a, strideA}.as(in), lda, Batch{x, strideX}.as(in), incx, beta,            \
           Batch{y, strideY}.as(out), incy, batchCount);                                                               \
    });                                                                                                                \
  }

__WAVECC_BLAS_ALL(ALL_ROUTINES)
__WAVECC_BLAS_MIXED(MIXED_ROUTINES)
__WAVECC_BLAS_REAL(REAL_ROUTINES)
__WAVECC_BLAS_COMPLEX(COMPLEX_ROUTINES)
