// Matrices of which only a part is stored: triangles and bands, in full, banded or packed storage.
#pragma once

#include "runtime/blas/operands.cuh"

namespace wavecc::blas {

enum class Storage : uint8_t { Full, Banded, Packed };
// What the elements that are not stored are.
enum class Shape : uint8_t { Zero, Symmetric, Hermitian };

template <typename T>
struct Structured {
  T* data;
  long long leading_dimension;
  Storage storage;
  int rows;
  int columns;
  int below;  // Stored diagonals, besides the main one.
  int above;
  Shape shape = Shape::Zero;
  Diagonal diagonal = Diagonal::Stored;
  cublasOperation_t operation = CUBLAS_OP_N;  // Which get() applies.

  __device__ bool is_stored(int row, int column) const { return row - column <= below && column - row <= above; }

  __device__ T& stored(long long row, long long column) const {
    if (storage != Storage::Packed)
      return data[column * leading_dimension + (storage == Storage::Full ? row : above + row - column)];
    return data[row + (below == 0 ? column * (column + 1) : column * (2LL * rows - column - 1)) / 2];
  }

  __device__ T get(int row, int column) const {
    const int i = operation == CUBLAS_OP_N ? row : column, j = operation == CUBLAS_OP_N ? column : row;
    if (i == j && diagonal == Diagonal::Unit) return 1;
    const bool is_mirrored = !is_stored(i, j);
    if (is_mirrored && (shape == Shape::Zero || !is_stored(j, i))) return 0;
    const T value = is_mirrored ? stored(j, i) : stored(i, j);
    if (shape != Shape::Hermitian) return conjugate_if(operation == CUBLAS_OP_C, value);
    return i == j ? T(real_part(value)) : conjugate_if(is_mirrored, value);
  }

  // How far from the diagonal a row of get() can be other than zero.
  __device__ int reach_left() const {
    return shape != Shape::Zero ? max(below, above) : operation == CUBLAS_OP_N ? below : above;
  }
  __device__ int reach_right() const {
    return shape != Shape::Zero ? max(below, above) : operation == CUBLAS_OP_N ? above : below;
  }
};

// `width` is the number of diagonals besides the main one, and matters only for a band.
template <typename T>
Structured<NumberOf<T>> triangle(Storage storage, Shape shape, cublasFillMode_t fill, Size n, Size width, const T* data,
                                 long long leading_dimension) {
  require(n >= 0 && width >= 0);
  require(storage == Storage::Packed ||
          leading_dimension >= (storage == Storage::Full ? std::max<int>(n, 1) : width + 1LL));
  const int reach = storage == Storage::Banded ? width : n;
  const bool is_lower = part_of(fill) == Part::Lower;
  return {reinterpret_cast<NumberOf<T>*>(const_cast<T*>(data)),
          leading_dimension,
          storage,
          n,
          n,
          is_lower ? reach : 0,
          is_lower ? 0 : reach,
          shape};
}

template <typename T>
Structured<T> applied(Structured<T> a, cublasOperation_t operation, cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT) {
  if (is_transposed(operation)) a.operation = operation;
  a.diagonal = diagonal_of(diagonal);
  return a;
}

}  // namespace wavecc::blas
