// cuBLAS's routines on matrices, other than the general product, to which most of them come down.
#include <optional>

#include "runtime/blas/structured.cuh"

namespace wavecc::blas {

// c = alpha a b + beta c, or with b before a. `a` is written out in full first, which costs little beside the product.
template <typename T>
void multiply_side(cublasSideMode_t side, Scalar alpha, const Structured<T> a, const Dense<T>& b, Scalar beta,
                   const Dense<T>& c, cudaStream_t stream) {
  if (c.is_empty()) return;
  const Temporary<T> memory(a.rows, a.rows, 1, stream);
  const Dense<T> whole = memory;
  for_each(whole, stream, [=] __device__(int row, int column, int) {
    if (value_of<T>(alpha) != T(0)) whole[0].set(row, column, a.get(row, column));
  });
  multiply(alpha, is_left(side) ? whole : b, is_left(side) ? b : whole, beta, c, stream);
}

template <typename T>
void symm(cublasHandle_t handle, Shape shape, cublasSideMode_t side, cublasFillMode_t fill, Size m, Size n,
          const T* alpha, const T* a, long long lda, const T* b, long long ldb, const T* beta, T* c, long long ldc) {
  multiply_side(side, scalar(handle, alpha), triangle(Storage::Full, shape, fill, is_left(side) ? m : n, 0, a, lda),
                operand(b, m, n, ldb), scalar(handle, beta), operand(c, m, n, ldc), handle->stream);
}

// c may be b.
template <typename T>
void trmm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t operation,
          cublasDiagType_t diagonal, Size m, Size n, const T* alpha, const T* a, long long lda, const T* b,
          long long ldb, T* c, long long ldc) {
  const auto factor =
      applied(triangle(Storage::Full, Shape::Zero, fill, is_left(side) ? m : n, 0, a, lda), operation, diagonal);
  const auto from = operand(b, m, n, ldb), to = operand(c, m, n, ldc);
  if (b != c) return multiply_side(side, scalar(handle, alpha), factor, from, kZero, to, handle->stream);
  const Temporary<NumberOf<T>> old(m, n, 1, handle->stream);
  copy(from, *old, handle->stream);
  multiply_side(side, scalar(handle, alpha), factor, *old, kZero, to, handle->stream);
}

// x a = b is the same problem as its transpose, which has a on the left.
template <typename T>
void trsm(cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t operation, cublasDiagType_t diagonal,
          Scalar alpha, Dense<T> a, const Dense<T>& b, cudaStream_t stream) {
  if (operation == CUBLAS_OP_C) a = a.conjugated();
  const bool turns = is_transposed(operation) == is_left(side);
  solve_triangular(turns ? a.transposed() : a, turns ? mirrored(part_of(fill)) : part_of(fill), diagonal_of(diagonal),
                   is_left(side) ? b : b.transposed(), stream, alpha);
}

template <typename T>
void make_diagonal_real(const Dense<T> c, cudaStream_t stream) {
  numerics::for_each(c.rows, stream,
                     [=] __device__(long long index) { c[0].set(index, index, real_part(c[0].get(index, index))); });
}

enum class Terms : uint8_t { One, Two };

// A triangle of c = alpha a b' + beta c, and with two terms alpha' b a' too.
template <typename T>
void update_triangle(cublasHandle_t handle, Mirror mirror, Terms terms, cublasFillMode_t fill,
                     cublasOperation_t operation, Size n, Size k, Scalar alpha, const T* a, long long lda, const T* b,
                     long long ldb, Scalar beta, T* c, long long ldc) {
  const bool is_hermitian = mirror == Mirror::Conjugate;
  if (is_transposed(operation)) operation = is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  const auto left = operand(a, n, k, lda, operation), right = operand(b, n, k, ldb, operation),
             result = operand(c, n, n, ldc);
  const auto marked = [&](const auto& matrix) { return is_hermitian ? matrix.adjoint() : matrix.transposed(); };
  multiply(alpha, left, marked(right), beta, result, handle->stream, part_of(fill));
  alpha.is_conjugated = is_hermitian;
  if (terms == Terms::Two) multiply(alpha, right, marked(left), kOne, result, handle->stream, part_of(fill));
  if constexpr (kIsComplex<T>)
    if (is_hermitian) make_diagonal_real(result, handle->stream);
}

// The Ex forms of syrk and herk. `a` may be of complex bytes, which are first made floats.
void update_triangle_from(cublasHandle_t handle, Mirror mirror, cublasFillMode_t fill, cublasOperation_t operation,
                          Size n, Size k, Scalar alpha, const void* a, cudaDataType a_type, long long lda, Scalar beta,
                          void* c, cudaDataType c_type, long long ldc) {
  require(c_type == CUDA_C_32F && (a_type == c_type || a_type == CUDA_C_8I), CUBLAS_STATUS_NOT_SUPPORTED);
  const auto* source = static_cast<const cuComplex*>(a);
  const Dense<Complex<float>> shape = operand(source, n, k, lda, operation);
  std::optional<Scratch<cuComplex>> memory;
  if (a_type == CUDA_C_8I && !shape.is_empty()) {
    const long long span = (n - 1) * shape.matrix.row_stride + (k - 1) * shape.matrix.column_stride + 1;
    cuComplex* const floats = memory.emplace(span, handle->stream).get();
    const auto* const bytes = static_cast<const signed char*>(a);
    numerics::for_each(span, handle->stream, [=] __device__(long long index) {
      floats[index] = make_cuComplex(bytes[2 * index], bytes[2 * index + 1]);
    });
    source = floats;
  }
  update_triangle(handle, mirror, Terms::One, fill, operation, n, k, alpha, source, lda, source, lda, beta,
                  static_cast<cuComplex*>(c), ldc);
}

// Neither a nor b is read where its factor is zero.
template <typename T>
void combine(Scalar first, const Dense<T> a, Scalar second, const Dense<T> b, const Dense<T> c, cudaStream_t stream) {
  for (const Matrix& term : {a.matrix, b.matrix})
    require(term.data != c.matrix.data || (term.row_stride == 1 && term.column_stride == c.matrix.column_stride));
  for_each(c, stream, [=] __device__(int row, int column, int) {
    const T alpha = value_of<T>(first), beta = value_of<T>(second);
    const T sum = alpha == T(0) ? T(0) : alpha * a[0].get(row, column);
    c[0].set(row, column, beta == T(0) ? sum : sum + beta * b[0].get(row, column));
  });
}

template <typename T>
void scale_lines(cublasSideMode_t side, const Dense<T> a, const void* diagonal, long long increment, const Dense<T> c,
                 cudaStream_t stream) {
  const bool scales_rows = is_left(side);
  const Dense<T> x = {vector_at(scales_rows ? c.rows : c.columns, diagonal, kDataType<T>, increment)};
  for_each(c, stream, [=] __device__(int row, int column, int) {
    c[0].set(row, column, a[0].get(row, column) * x[0].get(scales_rows ? row : column, 0));
  });
}

template <typename T>
void copy_triangle(const Structured<T> from, const Structured<T> to, cudaStream_t stream) {
  numerics::for_each(to.rows, to.rows, 1, stream, [=] __device__(int row, int column, int) {
    if (to.is_stored(row, column)) to.stored(row, column) = from.stored(row, column);
  });
}

}  // namespace wavecc::blas

using namespace wavecc::blas;

#define ALL_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                            \
  cublasStatus_t cublas##S##symm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, Int m, Int n, \
                                    const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c,     \
                                    Int ldc) {                                                                         \
    return call(handle,                                                                                                \
                [&] { symm(handle, Shape::Symmetric, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc); });       \
  }                                                                                                                    \
  cublasStatus_t cublas##S##syrk##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const T* alpha, const T* a, Int lda, const T* beta, T* c, Int ldc) {        \
    return call(handle, [&] {                                                                                          \
      update_triangle(handle, Mirror::Plain, Terms::One, fill, trans, n, k, scalar(handle, alpha), a, lda, a, lda,     \
                      scalar(handle, beta), c, ldc);                                                                   \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##syr2k##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta,   \
                                     T* c, Int ldc) {                                                                  \
    return call(handle, [&] {                                                                                          \
      update_triangle(handle, Mirror::Plain, Terms::Two, fill, trans, n, k, scalar(handle, alpha), a, lda, b, ldb,     \
                      scalar(handle, beta), c, ldc);                                                                   \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##syrkx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta,   \
                                     T* c, Int ldc) {                                                                  \
    return call(handle, [&] {                                                                                          \
      update_triangle(handle, Mirror::Plain, Terms::One, fill, trans, n, k, scalar(handle, alpha), a, lda, b, ldb,     \
                      scalar(handle, beta), c, ldc);                                                                   \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##trmm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,               \
                                    cublasOperation_t trans, cublasDiagType_t diagonal, Int m, Int n, const T* alpha,  \
                                    const T* a, Int lda, const T* b, Int ldb, T* c, Int ldc) {                         \
    return call(handle, [&] { trmm(handle, side, fill, trans, diagonal, m, n, alpha, a, lda, b, ldb, c, ldc); });      \
  }                                                                                                                    \
  cublasStatus_t cublas##S##trsm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,               \
                                    cublasOperation_t trans, cublasDiagType_t diagonal, Int m, Int n, const T* alpha,  \
                                    const T* a, Int lda, T* b, Int ldb) {                                              \
    return call(handle, [&] {                                                                                          \
      const Size order = is_left(side) ? m : n;                                                                        \
      trsm(side, fill, trans, diagonal, scalar(handle, alpha), operand(a, order, order, lda),                          \
           operand(b, Size(m), Size(n), ldb), handle->stream);                                                         \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##trsmBatched##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,        \
                                           cublasOperation_t trans, cublasDiagType_t diagonal, Int m, Int n,           \
                                           const T* alpha, const T* const a[], Int lda, T* const b[], Int ldb,         \
                                           Int batchCount) {                                                           \
    return call(handle, [&] {                                                                                          \
      const Size order = is_left(side) ? m : n;                                                                        \
      const Size count = batchCount;                                                                                   \
      trsm(side, fill, trans, diagonal, scalar(handle, alpha), operands(a, order, order, lda, count),                  \
           operands(b, Size(m), Size(n), ldb, count), handle->stream);                                                 \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##geam##w(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m,  \
                                    Int n, const T* alpha, const T* a, Int lda, const T* beta, const T* b, Int ldb,    \
                                    T* c, Int ldc) {                                                                   \
    return call(handle, [&] {                                                                                          \
      combine(scalar(handle, alpha), operand(a, Size(m), Size(n), lda, transa), scalar(handle, beta),                  \
              operand(b, Size(m), Size(n), ldb, transb), operand(c, Size(m), Size(n), ldc), handle->stream);           \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##dgmm##w(cublasHandle_t handle, cublasSideMode_t side, Int m, Int n, const T* a, Int lda,   \
                                    const T* x, Int incx, T* c, Int ldc) {                                             \
    return call(handle, [&] {                                                                                          \
      scale_lines(side, operand(a, Size(m), Size(n), lda), x, incx, operand(c, Size(m), Size(n), ldc),                 \
                  handle->stream);                                                                                     \
    });                                                                                                                \
  }

#define COMPLEX_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                        \
  cublasStatus_t cublas##S##hemm##w(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, Int m, Int n, \
                                    const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c,     \
                                    Int ldc) {                                                                         \
    return call(handle,                                                                                                \
                [&] { symm(handle, Shape::Hermitian, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc); });       \
  }                                                                                                                    \
  cublasStatus_t cublas##S##herk##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const Real* alpha, const T* a, Int lda, const Real* beta, T* c, Int ldc) {  \
    return call(handle, [&] {                                                                                          \
      update_triangle(handle, Mirror::Conjugate, Terms::One, fill, trans, n, k, scalar(handle, alpha), a, lda, a, lda, \
                      scalar(handle, beta), c, ldc);                                                                   \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##her2k##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb,                  \
                                     const Real* beta, T* c, Int ldc) {                                                \
    return call(handle, [&] {                                                                                          \
      update_triangle(handle, Mirror::Conjugate, Terms::Two, fill, trans, n, k, scalar(handle, alpha), a, lda, b, ldb, \
                      scalar(handle, beta), c, ldc);                                                                   \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##herkx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,     \
                                     Int k, const T* alpha, const T* a, Int lda, const T* b, Int ldb,                  \
                                     const Real* beta, T* c, Int ldc) {                                                \
    return call(handle, [&] {                                                                                          \
      update_triangle(handle, Mirror::Conjugate, Terms::One, fill, trans, n, k, scalar(handle, alpha), a, lda, b, ldb, \
                      scalar(handle, beta), c, ldc);                                                                   \
    });                                                                                                                \
  }

#define ALL_NARROW_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                               \
  cublasStatus_t cublas##S##tpttr##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* packed, T* a, \
                                     Int lda) {                                                                  \
    return call(handle, [&] {                                                                                    \
      copy_triangle(triangle(Storage::Packed, Shape::Zero, fill, n, 0, packed, 0),                               \
                    triangle(Storage::Full, Shape::Zero, fill, n, 0, a, lda), handle->stream);                   \
    });                                                                                                          \
  }                                                                                                              \
  cublasStatus_t cublas##S##trttp##w(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* a, Int lda,   \
                                     T* packed) {                                                                \
    return call(handle, [&] {                                                                                    \
      copy_triangle(triangle(Storage::Full, Shape::Zero, fill, n, 0, a, lda),                                    \
                    triangle(Storage::Packed, Shape::Zero, fill, n, 0, packed, 0), handle->stream);              \
    });                                                                                                          \
  }

#define EX_ROUTINES(Int, w)                                                                                            \
  cublasStatus_t cublasCsyrkEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n, Int k, \
                                  const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,                  \
                                  const cuComplex* beta, void* c, cudaDataType cType, Int ldc) {                       \
    return call(handle, [&] {                                                                                          \
      update_triangle_from(handle, Mirror::Plain, fill, trans, n, k, scalar(handle, alpha), a, aType, lda,             \
                           scalar(handle, beta), c, cType, ldc);                                                       \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublasCsyrk3mEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const cuComplex* alpha, const void* a, cudaDataType aType, Int lda,         \
                                    const cuComplex* beta, void* c, cudaDataType cType, Int ldc) {                     \
    return cublasCsyrkEx##w(handle, fill, trans, n, k, alpha, a, aType, lda, beta, c, cType, ldc);                     \
  }                                                                                                                    \
  cublasStatus_t cublasCherkEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n, Int k, \
                                  const float* alpha, const void* a, cudaDataType aType, Int lda, const float* beta,   \
                                  void* c, cudaDataType cType, Int ldc) {                                              \
    return call(handle, [&] {                                                                                          \
      update_triangle_from(handle, Mirror::Conjugate, fill, trans, n, k, scalar(handle, alpha), a, aType, lda,         \
                           scalar(handle, beta), c, cType, ldc);                                                       \
    });                                                                                                                \
  }                                                                                                                    \
  cublasStatus_t cublasCherk3mEx##w(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans, Int n,      \
                                    Int k, const float* alpha, const void* a, cudaDataType aType, Int lda,             \
                                    const float* beta, void* c, cudaDataType cType, Int ldc) {                         \
    return cublasCherkEx##w(handle, fill, trans, n, k, alpha, a, aType, lda, beta, c, cType, ldc);                     \
  }

__WAVECC_BLAS_ALL(ALL_ROUTINES)
__WAVECC_BLAS_EX(EX_ROUTINES)
__WAVECC_BLAS_COMPLEX(COMPLEX_ROUTINES)
__WAVECC_BLAS_ALL_NARROW(ALL_NARROW_ROUTINES)
