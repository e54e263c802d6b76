// Batches of dense matrices whose type is known, and the operations of which the larger algorithms are made.
#pragma once

#include "runtime/blas/elements.cuh"
#include "runtime/numerics/launch.cuh"
#include "runtime/numerics/memory.h"

namespace wavecc::blas {

constexpr Scalar kZero = {0};
constexpr Scalar kOne = {1};
constexpr Scalar kMinusOne = {-1};

// One matrix of a batch, in a kernel.
template <typename T>
struct Slice {
  T* data;
  long long row_stride;
  long long column_stride;
  bool is_conjugated;

  __device__ T& stored(int row, int column) const { return data[row * row_stride + column * column_stride]; }
  __device__ T get(int row, int column) const { return conjugate_if(is_conjugated, stored(row, column)); }
  __device__ void set(int row, int column, T value) const { stored(row, column) = conjugate_if(is_conjugated, value); }
};

// Loads `count` elements of a row, and repeats the last to fill `values`. No load is under a condition, so that all of
// them overlap.
template <typename T, int kSize>
__device__ void load_columns(T (&values)[kSize], const T* first, long long column_stride, unsigned count) {
#pragma unroll
  for (unsigned item = 0; item < kSize; ++item) values[item] = first[min(item, count - 1) * column_stride];
}

template <typename T>
struct Dense {
  Matrix matrix;
  int rows;
  int columns;
  int batch_count = 1;

  __device__ Slice<T> operator[](int batch) const {
    T* data = matrix.is_pointer_array ? static_cast<T* const*>(matrix.data)[batch] : static_cast<T*>(matrix.data);
    return {data + matrix.offset + batch * matrix.batch_stride, matrix.row_stride, matrix.column_stride,
            matrix.is_conjugated};
  }

  bool is_empty() const { return rows == 0 || columns == 0 || batch_count == 0; }

  Dense block(int row, int column, int height, int width) const {
    Dense result = {matrix, height, width, batch_count};
    result.matrix.offset += row * matrix.row_stride + column * matrix.column_stride;
    return result;
  }
  // From this element to the last.
  Dense from(int row, int column) const { return block(row, column, rows - row, columns - column); }
  Dense row_range(int first, int count) const { return block(first, 0, count, columns); }
  Dense column_range(int first, int count) const { return block(0, first, rows, count); }

  Dense transposed() const {
    Dense result = {matrix, columns, rows, batch_count};
    std::swap(result.matrix.row_stride, result.matrix.column_stride);
    return result;
  }
  Dense conjugated() const {
    Dense result = *this;
    result.matrix.is_conjugated = !matrix.is_conjugated;
    return result;
  }
  Dense adjoint() const { return transposed().conjugated(); }
};

// Column-major matrices, one after another.
template <typename T>
Dense<NumberOf<T>> dense(const T* data, int rows, int columns, long long leading_dimension, int batch_count = 1) {
  return {{const_cast<T*>(data), 1, leading_dimension, leading_dimension * columns, kDataType<T>},
          rows,
          columns,
          batch_count};
}

// Likewise, with the address of each.
template <typename T>
Dense<NumberOf<T>> dense(const T* const* pointers, int rows, int columns, long long leading_dimension,
                         int batch_count) {
  return {{const_cast<T**>(pointers), 1, leading_dimension, 0, kDataType<T>, true}, rows, columns, batch_count};
}

// Matrices that last for a call.
template <typename T>
class Temporary : private Scratch<T>, public Dense<T> {
 public:
  Temporary(int rows, int columns, int batch_count, cudaStream_t stream)
      : Scratch<T>(size_t{1} * rows * columns * batch_count, stream),
        Dense<T>(dense(this->get(), rows, columns, rows, batch_count)) {}
  using Scratch<T>::get;
  const Dense<T>& operator*() const { return *this; }
};

template <typename T, typename Body>
void for_each(const Dense<T>& shape, cudaStream_t stream, const Body& body) {
  numerics::for_each(shape.rows, shape.columns, shape.batch_count, stream, body);
}

template <typename T>
void copy(const Dense<T> source, const Dense<T> destination, cudaStream_t stream) {
  for_each(destination, stream, [=] __device__(int row, int column, int batch) {
    destination[batch].set(row, column, source[batch].get(row, column));
  });
}

template <typename T>
void set_to_identity(const Dense<T> a, cudaStream_t stream) {
  for_each(a, stream, [=] __device__(int row, int column, int batch) { a[batch].set(row, column, T(row == column)); });
}

// c = alpha a b + beta c, in one part of c.
template <typename T>
void multiply(Scalar alpha, const Dense<T>& a, const Dense<T>& b, Scalar beta, const Dense<T>& c, cudaStream_t stream,
              Part part = Part::Whole) {
  if (c.is_empty()) return;
  if (c.columns == 1 && part == Part::Whole)
    return check(launch(Gemv{c.rows, a.columns, c.batch_count, alpha, beta, a.matrix, b.matrix, c.matrix}, stream));
  Gemm gemm = {c.rows, c.columns, a.columns, c.batch_count, alpha, beta, a.matrix, b.matrix, c.matrix, c.matrix};
  gemm.part = part;
  constexpr int kThin = 64;
  constexpr double kSmallResult = 256 * 256;
  const bool is_small = std::min(c.rows, c.columns) < kThin || 1.0 * c.rows * c.columns * c.batch_count <= kSmallResult;
  check(is_small ? launch_plain(gemm, stream) : launch(gemm, stream));
}

inline Part mirrored(Part part) { return part == Part::Whole ? part : part == Part::Lower ? Part::Upper : Part::Lower; }

enum class Diagonal : uint8_t { Stored, Unit };

// Replaces b by the x for which a x = alpha b, where a is the triangle `part`. If alpha is zero, neither is used.
template <typename T>
void solve_triangular(const Dense<T>& a, Part part, Diagonal diagonal, const Dense<T>& b, cudaStream_t stream,
                      Scalar alpha = kOne);

}  // namespace wavecc::blas
