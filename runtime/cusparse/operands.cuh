// Sparse and dense operands as kernels see them. Only the type of the values is a template's parameter.
#pragma once

#include "runtime/blas/dense.cuh"
#include "runtime/cusparse/descriptors.h"

namespace wavecc::sparse {

using namespace numerics;
using blas::Dense;
using blas::Scalar;
using blas::value_of;

// An array of either width and either base, which reads and writes as if from zero.
struct Indices {
  void* data;
  int base = 0;
  bool is_wide = false;

  // The lower half of a wide index is all of it.
  __device__ int operator[](long long at) const { return static_cast<const int*>(data)[at << is_wide] - base; }
  __device__ void set(long long at, int index) const {
    if (is_wide)
      static_cast<long long*>(data)[at] = index + base;
    else
      static_cast<int*>(data)[at] = index + base;
  }
};

inline Indices indices_at(const void* data, int base, cusparseIndexType_t type = CUSPARSE_INDEX_32I,
                          long long skipped = 0) {
  const bool is_wide = type == CUSPARSE_INDEX_64I;
  return {static_cast<int*>(const_cast<void*>(data)) + (skipped << is_wide), base, is_wide};
}

// The first index below `count` for which the test fails, or `count`. It must hold for a prefix.
template <typename Test>
__device__ int first_failing(int count, const Test& holds) {
  int first = 0;
  while (first < count) {
    const int middle = first + (count - first) / 2;
    if (holds(middle))
      first = middle + 1;
    else
      count = middle;
  }
  return first;
}

enum class Major : uint8_t { Row, Column };

struct Place {
  int row;
  int column;

  // The ELL formats fill out their rows with values whose index is -1.
  __host__ __device__ bool is_padding() const { return row < 0 || column < 0; }
};

// How the formats with blocks lay out their values.
struct Tiling {
  enum Kind : uint8_t { None, BlockRows, BlockColumns, BlockedEll, SlicedEll };

  Kind kind = None;
  int height = 1;
  int width = 1;
  int row_length = 0;
};

// Where a matrix's entries are. A line is a row or a column, whichever is major.
struct Pattern {
  int rows;
  int columns;
  int count;
  Indices major;
  Indices minor;
  Major order = Major::Row;
  bool is_compressed = true;
  Tiling tiling = {};

  __host__ __device__ int lines() const { return order == Major::Row ? rows : columns; }
  __device__ Place place_of(int entry) const {
    const Place stored = tiling.kind != Tiling::None
                             ? place_in_blocks(entry)
                             : Place{is_compressed ? line_of(entry, lines()) : major[entry], minor[entry]};
    return order == Major::Row ? stored : Place{stored.column, stored.row};
  }
  Pattern transposed() const {
    return {columns,       rows,  count, major, minor, order == Major::Row ? Major::Column : Major::Row,
            is_compressed, tiling};
  }
  bool is_csr() const { return is_compressed && order == Major::Row && tiling.kind == Tiling::None; }

  __device__ int line_of(int index, int line_count) const {
    return first_failing(line_count, [&](int line) { return major[line + 1] <= index; });
  }
  __device__ Place place_in_blocks(int entry) const {
    const int height = tiling.height, width = tiling.width;
    if (tiling.kind == Tiling::BlockedEll) {
      const int row = entry / tiling.row_length, item = entry % tiling.row_length;
      const int block = minor[row / height * (tiling.row_length / width) + item / width];
      return {row, block < 0 ? -1 : block * width + item % width};
    }
    const int bands = divide_up(lines(), height);
    if (tiling.kind == Tiling::SlicedEll) {
      const int slice = line_of(entry, bands);
      return {slice * height + (entry - major[slice]) % height, minor[entry]};
    }
    const int block = entry / (height * width), item = entry % (height * width);
    const bool by_rows = tiling.kind == Tiling::BlockRows;
    return {line_of(block, bands) * height + (by_rows ? item / width : item % height),
            minor[block] * width + (by_rows ? item % width : item / height)};
  }
};

inline Tiling tiling_of(const cusparseSpMatDescr& matrix) {
  const Blocks& blocks = matrix.blocks;
  const Tiling::Kind kind = matrix.format == CUSPARSE_FORMAT_BLOCKED_ELL      ? Tiling::BlockedEll
                            : matrix.format == CUSPARSE_FORMAT_SLICED_ELLPACK ? Tiling::SlicedEll
                            : matrix.format != CUSPARSE_FORMAT_BSR            ? Tiling::None
                            : blocks.order == CUSPARSE_ORDER_ROW              ? Tiling::BlockRows
                                                                              : Tiling::BlockColumns;
  return {kind, counted(blocks.height), counted(blocks.width), counted(blocks.row_length)};
}

inline bool is_transposed(cusparseOperation_t operation) {
  require(operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  return operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
}

inline Pattern pattern_of(const cusparseSpMatDescr& matrix, cusparseOperation_t operation = {}, int batch = 0) {
  const Pattern stored = {matrix.rows,
                          matrix.columns,
                          matrix.count,
                          indices_at(matrix.major, matrix.base, matrix.major_type, batch * matrix.major_stride),
                          indices_at(matrix.minor, matrix.base, matrix.minor_type, batch * matrix.entry_stride),
                          matrix.format == CUSPARSE_FORMAT_CSC ? Major::Column : Major::Row,
                          matrix.format != CUSPARSE_FORMAT_COO,
                          tiling_of(matrix)};
  return is_transposed(operation) ? stored.transposed() : stored;
}

template <typename T>
struct Sparse : Pattern {
  T* values;
  bool is_conjugated = false;

  __device__ T value(long long entry) const { return conjugate_if(is_conjugated, values[entry]); }
};

inline void require_type(cudaDataType type, cudaDataType wanted) {
  if (type != wanted) refuse_unimplemented("this mixture of types in cuSPARSE", CUSPARSE_STATUS_NOT_SUPPORTED);
}

// A batch of one serves for every member of a larger one.
template <typename T>
Sparse<T> operand(const cusparseSpMatDescr& matrix, cusparseOperation_t operation = {}, int batch = 0) {
  require_type(matrix.type, kDataType<T>);
  if (matrix.batch_count == 1) batch = 0;
  require(batch < matrix.batch_count);
  return {pattern_of(matrix, operation, batch), static_cast<T*>(matrix.values) + batch * matrix.entry_stride,
          operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE};
}

template <typename T>
Dense<T> operand(const cusparseDnMatDescr& matrix, cusparseOperation_t operation = {}, int batch = 0) {
  require_type(matrix.type, kDataType<T>);
  if (matrix.batch_count == 1) batch = 0;
  require(batch < matrix.batch_count);
  const T* values = static_cast<T*>(matrix.values) + batch * matrix.batch_stride;
  const Dense<T> stored = matrix.order == CUSPARSE_ORDER_COL
                              ? blas::dense(values, matrix.rows, matrix.columns, matrix.leading_dimension)
                              : blas::dense(values, matrix.columns, matrix.rows, matrix.leading_dimension).transposed();
  if (!is_transposed(operation)) return stored;
  return operation == CUSPARSE_OPERATION_TRANSPOSE ? stored.transposed() : stored.adjoint();
}

inline cusparseDnMatDescr as_column(const cusparseDnVecDescr* vector) {
  return {given(vector).size, 1, vector->size, vector->values, vector->type, CUSPARSE_ORDER_COL};
}

// The API's numbers as ours.
template <typename T>
NumberOf<T>* own(const T* numbers) {
  return reinterpret_cast<NumberOf<T>*>(const_cast<T*>(numbers));
}

template <typename T>
Scalar scalar(cusparseHandle_t handle, const void* pointer) {
  const T& value = given(static_cast<const T*>(pointer));
  if (handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE) return {0, pointer, kDataType<T>};
  return {.value = real_part(value), .imaginary = imaginary_part(value)};
}

// The frame round a function of the generic API. `body` takes a zero of the type.
template <typename Body>
cusparseStatus_t call(cusparseHandle_t handle, cudaDataType type, const Body& body) {
  return call(handle, [&] {
    if (!with_number(type, body))
      refuse_unimplemented("cuSPARSE on other than floats and doubles", CUSPARSE_STATUS_NOT_SUPPORTED);
  });
}

template <typename Descriptor, typename Body>
cusparseStatus_t call(cusparseHandle_t handle, const Descriptor* typed, const Body& body) {
  return typed == nullptr ? CUSPARSE_STATUS_INVALID_VALUE : call(handle, typed->type, body);
}

// c = beta c, without reading it if beta is zero.
template <typename T>
void scale(Scalar factor, const Dense<T> c, cudaStream_t stream) {
  blas::for_each(c, stream, [=] __device__(int row, int column, int) {
    const T beta = value_of<T>(factor);
    c[0].set(row, column, beta == T(0) ? beta : beta * c[0].get(row, column));
  });
}

}  // namespace wavecc::sparse
