// What cuSPARSE's handles point to, and the frame round each of its functions.
#pragma once

#include <climits>

#include "cusparse.h"
#include "runtime/numerics/failure.h"

struct cusparseContext {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
};

struct cusparseMatDescr {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

struct cusparseSpVecDescr {
  int size;
  int count;
  void* indices;
  void* values;
  cusparseIndexType_t index_type;
  cusparseIndexBase_t base;
  cudaDataType type;
};

struct cusparseDnVecDescr {
  int size;
  void* values;
  cudaDataType type;
};

namespace wavecc::sparse {

// What BSR and the two ELL formats add to a matrix. A slice is a block that is one column wide.
struct Blocks {
  int64_t height = 1;
  int64_t width = 1;
  cusparseOrder_t order = CUSPARSE_ORDER_ROW;  // Within a block of BSR.
  int64_t row_length = 0;                      // Of blocked ELL, in values.
  int64_t padding = 0;                         // Of sliced ELL: how many values stand for no entry.
};

}  // namespace wavecc::sparse

// Sizes count single elements and stored values, also where those come in blocks.
// The major index is the column's in CSC, and otherwise the row's. It is stored as offsets, except in COO.
struct cusparseSpMatDescr {
  cusparseFormat_t format;
  int rows;
  int columns;
  int count;
  void* major;
  void* minor;
  void* values;
  cusparseIndexType_t major_type;
  cusparseIndexType_t minor_type;
  cusparseIndexBase_t base;
  cudaDataType type;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  int batch_count = 1;
  int64_t major_stride = 0;
  int64_t entry_stride = 0;
  wavecc::sparse::Blocks blocks = {};
};

struct cusparseDnMatDescr {
  int rows;
  int columns;
  int64_t leading_dimension;
  void* values;
  cudaDataType type;
  cusparseOrder_t order;
  int batch_count = 1;
  int64_t batch_stride = 0;
};

namespace wavecc::sparse {

inline void require(bool condition, cusparseStatus_t status = CUSPARSE_STATUS_INVALID_VALUE) {
  numerics::refuse_unless(condition, status);
}

template <typename T>
T& given(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// Indices may have 64 bits, but the kernels count in 32.
inline int counted(int64_t count) {
  require(count >= 0);
  if (count >= INT_MAX)
    numerics::refuse_unimplemented("a size above 2^31 - 2 in cuSPARSE", CUSPARSE_STATUS_NOT_SUPPORTED);
  return static_cast<int>(count);
}

template <typename Body>
cusparseStatus_t call(const Body& body) {
  return numerics::status_of<cusparseStatus_t>(
      {CUSPARSE_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_ARCH_MISMATCH, CUSPARSE_STATUS_EXECUTION_FAILED}, body);
}

template <typename Body>
cusparseStatus_t call(cusparseHandle_t handle, const Body& body) {
  return handle == nullptr ? CUSPARSE_STATUS_INVALID_VALUE : call(body);
}

template <typename T>
cusparseStatus_t create(T** result) {
  return call([&] {
    T*& place = given(result);
    place = new T;
  });
}

template <typename T>
cusparseStatus_t destroy(const T* object) {
  delete object;
  return CUSPARSE_STATUS_SUCCESS;
}

// The library takes its working memory from the stream's pool. It still asks for a little, since cudaMalloc gives
// null for nothing, and a null buffer turns some calls into questions.
template <typename Size>
void ask_for_buffer(Size* size) {
  constexpr int kTokenBytes = 128;
  given(size) = kTokenBytes;
}

}  // namespace wavecc::sparse
