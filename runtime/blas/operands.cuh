// Turning the arguments of cuBLAS's typed routines into operands.
#pragma once

#include "runtime/blas/call.h"
#include "runtime/blas/dense.cuh"

namespace wavecc::blas {

// Whether a routine is the symmetric or the Hermitian one of a pair, or the u or the c one.
enum class Mirror : uint8_t { Plain, Conjugate };

template <typename T>
Scalar scalar(cublasHandle_t handle, const T* pointer) {
  return read_scalar(*handle, pointer, kDataType<T>);
}

// A negative increment runs backwards from the far end.
inline Matrix vector_at(int n, const void* data, cudaDataType type, long long increment) {
  return {.data = const_cast<void*>(data),
          .row_stride = increment,
          .type = type,
          .offset = increment < 0 ? (1LL - n) * increment : 0};
}

template <typename T>
Dense<NumberOf<T>> vector(int n, const T* data, long long increment) {
  require(n >= 0 && increment != 0);
  return {vector_at(n, data, kDataType<T>, increment), n, 1};
}

// It is `rows` by `columns` after the operation.
template <typename T>
Dense<NumberOf<T>> operand(const T* data, int rows, int columns, long long leading_dimension,
                           cublasOperation_t operation = CUBLAS_OP_N) {
  return {matrix_operand(operation, data, kDataType<T>, rows, columns, leading_dimension), rows, columns};
}

template <typename T>
Dense<NumberOf<T>> operands(const T* const* pointers, int rows, int columns, long long leading_dimension,
                            int batch_count) {
  require(rows >= 0 && columns >= 0 && batch_count >= 0 && leading_dimension >= std::max(1, rows));
  return dense(pointers, rows, columns, leading_dimension, batch_count);
}

inline Part part_of(cublasFillMode_t fill) {
  require(fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER);
  return fill == CUBLAS_FILL_MODE_LOWER ? Part::Lower : Part::Upper;
}

inline Diagonal diagonal_of(cublasDiagType_t diagonal) {
  require(diagonal == CUBLAS_DIAG_UNIT || diagonal == CUBLAS_DIAG_NON_UNIT);
  return diagonal == CUBLAS_DIAG_UNIT ? Diagonal::Unit : Diagonal::Stored;
}

inline bool is_left(cublasSideMode_t side) {
  require(side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT);
  return side == CUBLAS_SIDE_LEFT;
}

inline bool is_transposed(cublasOperation_t operation) {
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
  return operation != CUBLAS_OP_N;
}

}  // namespace wavecc::blas
