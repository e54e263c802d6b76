// cuSPARSE: handles, descriptors and the names of statuses.
#include "runtime/cusparse/descriptors.h"

#include <iterator>

using namespace wavecc::sparse;

namespace {

struct StatusText {
  const char* name;
  const char* text;
};

StatusText text_of(cusparseStatus_t status) {
#define STATUS(name, text)         \
  {                                \
    "CUSPARSE_STATUS_" #name, text \
  }
  constexpr StatusText kTexts[] = {STATUS(SUCCESS, "success"),
                                   STATUS(NOT_INITIALIZED, "initialization error"),
                                   STATUS(ALLOC_FAILED, "out of memory"),
                                   STATUS(INVALID_VALUE, "invalid value"),
                                   STATUS(ARCH_MISMATCH, "the library has no code for this GPU"),
                                   STATUS(MAPPING_ERROR, "a copy to or from the GPU failed"),
                                   STATUS(EXECUTION_FAILED, "a kernel could not run"),
                                   STATUS(INTERNAL_ERROR, "internal error"),
                                   STATUS(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
                                   STATUS(ZERO_PIVOT, "zero pivot"),
                                   STATUS(NOT_SUPPORTED, "operation not supported"),
                                   STATUS(INSUFFICIENT_RESOURCES, "insufficient resources")};
#undef STATUS
  return status < std::size(kTexts) ? kTexts[status] : StatusText{"unrecognized error code", "unrecognized error code"};
}

void* writable(const void* pointer) { return const_cast<void*>(pointer); }

void check_indices(cusparseIndexType_t type, cusparseIndexBase_t base) {
  require(type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I, CUSPARSE_STATUS_NOT_SUPPORTED);
  require(base == CUSPARSE_INDEX_BASE_ZERO || base == CUSPARSE_INDEX_BASE_ONE);
}

template <typename Handle>
cusparseStatus_t create_sparse(Handle* result, cusparseFormat_t format, int64_t rows, int64_t columns, int64_t count,
                               const void* major, const void* minor, const void* values, cusparseIndexType_t major_type,
                               cusparseIndexType_t minor_type, cusparseIndexBase_t base, cudaDataType type,
                               Blocks blocks = {}) {
  return call([&] {
    check_indices(major_type, base);
    check_indices(minor_type, base);
    require(blocks.height > 0 && blocks.width > 0 && blocks.row_length % blocks.width == 0 && blocks.padding >= 0);
    require(blocks.order == CUSPARSE_ORDER_ROW || blocks.order == CUSPARSE_ORDER_COL);
    counted(blocks.height * blocks.width);
    cusparseSpMatDescr made = {format,
                               counted(rows),
                               counted(columns),
                               counted(count),
                               writable(major),
                               writable(minor),
                               writable(values),
                               major_type,
                               minor_type,
                               base,
                               type};
    made.blocks = blocks;
    require(result != nullptr && (count - blocks.padding <= rows * columns || format == CUSPARSE_FORMAT_BLOCKED_ELL));
    *result = new cusparseSpMatDescr(made);
  });
}

template <typename Handle>
cusparseStatus_t create_dense(Handle* result, int64_t rows, int64_t columns, int64_t leading_dimension,
                              const void* values, cudaDataType type, cusparseOrder_t order) {
  return call([&] {
    const cusparseDnMatDescr made = {counted(rows), counted(columns), leading_dimension, writable(values), type, order};
    require(result != nullptr && (order == CUSPARSE_ORDER_COL || order == CUSPARSE_ORDER_ROW));
    require(leading_dimension >= (order == CUSPARSE_ORDER_COL ? rows : columns));
    *result = new cusparseDnMatDescr(made);
  });
}

template <typename Handle>
cusparseStatus_t create_dense(Handle* result, int64_t size, const void* values, cudaDataType type) {
  return call([&] {
    const cusparseDnVecDescr made = {counted(size), writable(values), type};
    require(result != nullptr);
    *result = new cusparseDnVecDescr(made);
  });
}

template <typename Handle>
cusparseStatus_t create_sparse(Handle* result, int64_t size, int64_t count, const void* indices, const void* values,
                               cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return call([&] {
    check_indices(index_type, base);
    const cusparseSpVecDescr made = {
        counted(size), counted(count), writable(indices), writable(values), index_type, base, type};
    require(result != nullptr && count <= size);
    *result = new cusparseSpVecDescr(made);
  });
}

template <typename Object, typename Value>
cusparseStatus_t set(Object* object, Value Object::* member, Value value) {
  return call([&] { given(object).*member = value; });
}

template <typename Object, typename Value>
cusparseStatus_t get(const Object* object, Value Object::* member, Value* value) {
  return call([&] { given(value) = given(object).*member; });
}

// Each result is written only if it is wanted.
template <typename Result, typename Value>
void tell(Result* result, Value value) {
  if (result != nullptr) *result = value;
}

cusparseStatus_t set_pointers(cusparseSpMatDescr_t matrix, cusparseFormat_t format, void* major, void* minor,
                              void* values) {
  return call([&] {
    require(given(matrix).format == format);
    matrix->major = major;
    matrix->minor = minor;
    matrix->values = values;
  });
}

cusparseStatus_t set_batch(cusparseSpMatDescr_t matrix, int count, int64_t major_stride, int64_t entry_stride) {
  return call([&] {
    require(count > 0 && major_stride >= 0 && entry_stride >= 0);
    given(matrix).batch_count = count;
    matrix->major_stride = major_stride;
    matrix->entry_stride = entry_stride;
  });
}

template <typename Void>
cusparseStatus_t get_sparse(const cusparseSpMatDescr* matrix, cusparseFormat_t format, int64_t* rows, int64_t* columns,
                            int64_t* count, Void** major, Void** minor, Void** values, cusparseIndexType_t* major_type,
                            cusparseIndexType_t* minor_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return call([&] {
    require(given(matrix).format == format);
    tell(rows, matrix->rows), tell(columns, matrix->columns), tell(count, matrix->count);
    tell(major, matrix->major), tell(minor, matrix->minor), tell(values, matrix->values);
    tell(major_type, matrix->major_type), tell(minor_type, matrix->minor_type);
    tell(base, matrix->base), tell(type, matrix->type);
  });
}

template <typename Void>
cusparseStatus_t get_blocked(const cusparseSpMatDescr* matrix, int64_t* rows, int64_t* columns, int64_t* side,
                             int64_t* row_length, Void** indices, Void** values, cusparseIndexType_t* index_type,
                             cusparseIndexBase_t* base, cudaDataType* type) {
  if (matrix != nullptr) tell(side, matrix->blocks.height), tell(row_length, matrix->blocks.row_length);
  return get_sparse<Void>(matrix, CUSPARSE_FORMAT_BLOCKED_ELL, rows, columns, nullptr, nullptr, indices, values,
                          nullptr, index_type, base, type);
}

template <typename Void>
cusparseStatus_t get_vector(const cusparseSpVecDescr* vector, int64_t* size, int64_t* count, Void** indices,
                            Void** values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                            cudaDataType* type) {
  return call([&] {
    tell(size, given(vector).size), tell(count, vector->count), tell(indices, vector->indices);
    tell(values, vector->values), tell(index_type, vector->index_type), tell(base, vector->base),
        tell(type, vector->type);
  });
}

}  // namespace

const char* cusparseGetErrorName(cusparseStatus_t status) { return text_of(status).name; }
const char* cusparseGetErrorString(cusparseStatus_t status) { return text_of(status).text; }

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  int device = 0;
  return cudaGetDevice(&device) == cudaSuccess ? create(handle) : CUSPARSE_STATUS_NOT_INITIALIZED;
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version) {
  return call(handle, [&] { given(version) = CUSPARSE_VERSION; });
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH};
  return call([&] {
    require(property < std::size(kParts));
    given(value) = kParts[property];
  });
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns,
                                      int64_t* count) {
  return call([&] {
    given(rows) = given(matrix).rows;
    given(columns) = matrix->columns;
    given(count) = matrix->count - matrix->blocks.padding;
  });
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, void* data,
                                           size_t size) {
  return call([&] {
    require(size == sizeof(int) && attribute <= CUSPARSE_SPMAT_DIAG_TYPE);
    if (attribute == CUSPARSE_SPMAT_FILL_MODE)
      given(matrix).fill = given(static_cast<cusparseFillMode_t*>(data));
    else
      given(matrix).diagonal = given(static_cast<cusparseDiagType_t*>(data));
  });
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute,
                                           void* data, size_t size) {
  if (size != sizeof(int) || attribute > CUSPARSE_SPMAT_DIAG_TYPE) return CUSPARSE_STATUS_INVALID_VALUE;
  if (attribute == CUSPARSE_SPMAT_FILL_MODE)
    return get(matrix, &cusparseSpMatDescr::fill, static_cast<cusparseFillMode_t*>(data));
  return get(matrix, &cusparseSpMatDescr::diagonal, static_cast<cusparseDiagType_t*>(data));
}

cusparseStatus_t cusparseDnVecGet(cusparseDnVecDescr_t vector, int64_t* size, void** values, cudaDataType* type) {
  return call([&] { tell(size, given(vector).size), tell(values, vector->values), tell(type, vector->type); });
}

cusparseStatus_t cusparseDnMatGet(cusparseDnMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* ld,
                                  void** values, cudaDataType* type, cusparseOrder_t* order) {
  return call([&] {
    tell(rows, given(matrix).rows), tell(columns, matrix->columns), tell(ld, matrix->leading_dimension);
    tell(values, matrix->values), tell(type, matrix->type), tell(order, matrix->order);
  });
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count, int64_t stride) {
  return call([&] {
    require(count > 0 && stride >= 0);
    given(matrix).batch_count = count;
    matrix->batch_stride = stride;
  });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) { return destroy(handle); }

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t value) {
  return set(handle, &cusparseContext::stream, value);
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* value) {
  return get(handle, &cusparseContext::stream, value);
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t value) {
  return set(handle, &cusparseContext::pointer_mode, value);
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* value) {
  return get(handle, &cusparseContext::pointer_mode, value);
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* matrix) { return create(matrix); }

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t matrix) { return destroy(matrix); }

cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t matrix, cusparseMatrixType_t value) {
  return set(matrix, &cusparseMatDescr::type, value);
}

cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t matrix) { return matrix->type; }

cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t matrix, cusparseFillMode_t value) {
  return set(matrix, &cusparseMatDescr::fill, value);
}

cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t matrix) { return matrix->fill; }

cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t matrix, cusparseDiagType_t value) {
  return set(matrix, &cusparseMatDescr::diagonal, value);
}

cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t matrix) { return matrix->diagonal; }

cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t matrix, cusparseIndexBase_t value) {
  return set(matrix, &cusparseMatDescr::base, value);
}

cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t matrix) { return matrix->base; }

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                   void* offsets, void* indices, void* values, cusparseIndexType_t offset_type,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_CSR, rows, columns, count, offsets, indices, values, offset_type,
                       index_type, base, type);
}

cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                   void* offsets, void* indices, void* values, cusparseIndexType_t offset_type,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_CSC, rows, columns, count, offsets, indices, values, offset_type,
                       index_type, base, type);
}

cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                   void* row_indices, void* column_indices, void* values,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_COO, rows, columns, count, row_indices, column_indices, values,
                       index_type, index_type, base, type);
}

cusparseStatus_t cusparseCreateSpVec(cusparseSpVecDescr_t* vector, int64_t size, int64_t count, void* indices,
                                     void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                     cudaDataType type) {
  return create_sparse(vector, size, count, indices, values, index_type, base, type);
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* vector, int64_t size, void* values, cudaDataType type) {
  return create_dense(vector, size, values, type);
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t ld,
                                     void* values, cudaDataType type, cusparseOrder_t order) {
  return create_dense(matrix, rows, columns, ld, values, type, order);
}

cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                        const void* offsets, const void* indices, const void* values,
                                        cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                        cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_CSR, rows, columns, count, offsets, indices, values, offset_type,
                       index_type, base, type);
}

cusparseStatus_t cusparseCreateConstCsc(cusparseConstSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                        const void* offsets, const void* indices, const void* values,
                                        cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                        cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_CSC, rows, columns, count, offsets, indices, values, offset_type,
                       index_type, base, type);
}

cusparseStatus_t cusparseCreateConstCoo(cusparseConstSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                        const void* row_indices, const void* column_indices, const void* values,
                                        cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_COO, rows, columns, count, row_indices, column_indices, values,
                       index_type, index_type, base, type);
}

cusparseStatus_t cusparseCreateConstSpVec(cusparseConstSpVecDescr_t* vector, int64_t size, int64_t count,
                                          const void* indices, const void* values, cusparseIndexType_t index_type,
                                          cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(vector, size, count, indices, values, index_type, base, type);
}

cusparseStatus_t cusparseCreateConstDnVec(cusparseConstDnVecDescr_t* vector, int64_t size, const void* values,
                                          cudaDataType type) {
  return create_dense(vector, size, values, type);
}

cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t ld,
                                          const void* values, cudaDataType type, cusparseOrder_t order) {
  return create_dense(matrix, rows, columns, ld, values, type, order);
}

cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t object) { return destroy(object); }

cusparseStatus_t cusparseSpVecGetValues(cusparseSpVecDescr_t object, void** values) {
  return get(object, &cusparseSpVecDescr::values, values);
}

cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t object, void* values) {
  return set(object, &cusparseSpVecDescr::values, values);
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t object) { return destroy(object); }

cusparseStatus_t cusparseDnVecGetValues(cusparseDnVecDescr_t object, void** values) {
  return get(object, &cusparseDnVecDescr::values, values);
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t object, void* values) {
  return set(object, &cusparseDnVecDescr::values, values);
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t object) { return destroy(object); }

cusparseStatus_t cusparseSpMatGetValues(cusparseSpMatDescr_t object, void** values) {
  return get(object, &cusparseSpMatDescr::values, values);
}

cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t object, void* values) {
  return set(object, &cusparseSpMatDescr::values, values);
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t object) { return destroy(object); }

cusparseStatus_t cusparseDnMatGetValues(cusparseDnMatDescr_t object, void** values) {
  return get(object, &cusparseDnMatDescr::values, values);
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t object, void* values) {
  return set(object, &cusparseDnMatDescr::values, values);
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* value) {
  return get(matrix, &cusparseSpMatDescr::format, value);
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix, cusparseIndexBase_t* value) {
  return get(matrix, &cusparseSpMatDescr::base, value);
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int* value) {
  return get(matrix, &cusparseSpMatDescr::batch_count, value);
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* major, void* minor, void* values) {
  return set_pointers(matrix, CUSPARSE_FORMAT_CSR, major, minor, values);
}

cusparseStatus_t cusparseCsrGet(cusparseSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* count,
                                void** major, void** minor, void** values, cusparseIndexType_t* offset_type,
                                cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSR, rows, columns, count, major, minor, values, offset_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void* major, void* minor, void* values) {
  return set_pointers(matrix, CUSPARSE_FORMAT_CSC, major, minor, values);
}

cusparseStatus_t cusparseCscGet(cusparseSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* count,
                                void** major, void** minor, void** values, cusparseIndexType_t* offset_type,
                                cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSC, rows, columns, count, major, minor, values, offset_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void* major, void* minor, void* values) {
  return set_pointers(matrix, CUSPARSE_FORMAT_COO, major, minor, values);
}

cusparseStatus_t cusparseCooGet(cusparseSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* count,
                                void** major, void** minor, void** values, cusparseIndexType_t* index_type,
                                cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_COO, rows, columns, count, major, minor, values, nullptr, index_type, base,
                    type);
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t offset_stride,
                                            int64_t entry_stride) {
  return set_batch(matrix, count, offset_stride, entry_stride);
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t stride) {
  return set_batch(matrix, count, stride, stride);
}

cusparseStatus_t cusparseCreateBsr(cusparseSpMatDescr_t* matrix, int64_t block_rows, int64_t block_columns,
                                   int64_t blocks, int64_t height, int64_t width, void* offsets, void* indices,
                                   void* values, cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type, cusparseOrder_t order) {
  return cusparseCreateConstBsr(const_cast<cusparseConstSpMatDescr_t*>(matrix), block_rows, block_columns, blocks,
                                height, width, offsets, indices, values, offset_type, index_type, base, type, order);
}

cusparseStatus_t cusparseCreateBlockedEll(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t side,
                                          int64_t row_length, void* indices, void* values,
                                          cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return cusparseCreateConstBlockedEll(const_cast<cusparseConstSpMatDescr_t*>(matrix), rows, columns, side, row_length,
                                       indices, values, index_type, base, type);
}

cusparseStatus_t cusparseCreateSlicedEll(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                         int64_t stored, int64_t height, void* offsets, void* indices, void* values,
                                         cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                         cusparseIndexBase_t base, cudaDataType type) {
  return cusparseCreateConstSlicedEll(const_cast<cusparseConstSpMatDescr_t*>(matrix), rows, columns, count, stored,
                                      height, offsets, indices, values, offset_type, index_type, base, type);
}

cusparseStatus_t cusparseBlockedEllGet(cusparseSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* side,
                                       int64_t* row_length, void** indices, void** values,
                                       cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return get_blocked(matrix, rows, columns, side, row_length, indices, values, index_type, base, type);
}

cusparseStatus_t cusparseSpVecGet(cusparseSpVecDescr_t vector, int64_t* size, int64_t* count, void** indices,
                                  void** values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                                  cudaDataType* type) {
  return get_vector(vector, size, count, indices, values, index_type, base, type);
}

cusparseStatus_t cusparseCreateConstBsr(cusparseConstSpMatDescr_t* matrix, int64_t block_rows, int64_t block_columns,
                                        int64_t blocks, int64_t height, int64_t width, const void* offsets,
                                        const void* indices, const void* values, cusparseIndexType_t offset_type,
                                        cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type,
                                        cusparseOrder_t order) {
  return create_sparse(matrix, CUSPARSE_FORMAT_BSR, block_rows * height, block_columns * width, blocks * height * width,
                       offsets, indices, values, offset_type, index_type, base, type, {height, width, order});
}

cusparseStatus_t cusparseCreateConstBlockedEll(cusparseConstSpMatDescr_t* matrix, int64_t rows, int64_t columns,
                                               int64_t side, int64_t row_length, const void* indices,
                                               const void* values, cusparseIndexType_t index_type,
                                               cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_BLOCKED_ELL, rows, columns, rows * row_length, nullptr, indices, values,
                       index_type, index_type, base, type, {.height = side, .width = side, .row_length = row_length});
}

cusparseStatus_t cusparseCreateConstSlicedEll(cusparseConstSpMatDescr_t* matrix, int64_t rows, int64_t columns,
                                              int64_t count, int64_t stored, int64_t height, const void* offsets,
                                              const void* indices, const void* values, cusparseIndexType_t offset_type,
                                              cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                              cudaDataType type) {
  return create_sparse(matrix, CUSPARSE_FORMAT_SLICED_ELLPACK, rows, columns, stored, offsets, indices, values,
                       offset_type, index_type, base, type, {.height = height, .padding = stored - count});
}

cusparseStatus_t cusparseConstBlockedEllGet(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns,
                                            int64_t* side, int64_t* row_length, const void** indices,
                                            const void** values, cusparseIndexType_t* index_type,
                                            cusparseIndexBase_t* base, cudaDataType* type) {
  return get_blocked(matrix, rows, columns, side, row_length, indices, values, index_type, base, type);
}

cusparseStatus_t cusparseConstSpVecGet(cusparseConstSpVecDescr_t vector, int64_t* size, int64_t* count,
                                       const void** indices, const void** values, cusparseIndexType_t* index_type,
                                       cusparseIndexBase_t* base, cudaDataType* type) {
  return get_vector(vector, size, count, indices, values, index_type, base, type);
}

cusparseStatus_t cusparseConstCsrGet(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* count,
                                     const void** major, const void** minor, const void** values,
                                     cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type,
                                     cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSR, rows, columns, count, major, minor, values, offset_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseConstCscGet(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* count,
                                     const void** major, const void** minor, const void** values,
                                     cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type,
                                     cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSC, rows, columns, count, major, minor, values, offset_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseConstCooGet(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* count,
                                     const void** major, const void** minor, const void** values,
                                     cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_COO, rows, columns, count, major, minor, values, nullptr, index_type, base,
                    type);
}

cusparseStatus_t cusparseConstDnVecGet(cusparseConstDnVecDescr_t vector, int64_t* size, const void** values,
                                       cudaDataType* type) {
  return cusparseDnVecGet(const_cast<cusparseDnVecDescr_t>(vector), size, const_cast<void**>(values), type);
}

cusparseStatus_t cusparseConstDnMatGet(cusparseConstDnMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* ld,
                                       const void** values, cudaDataType* type, cusparseOrder_t* order) {
  return cusparseDnMatGet(const_cast<cusparseDnMatDescr_t>(matrix), rows, columns, ld, const_cast<void**>(values), type,
                          order);
}

cusparseStatus_t cusparseConstSpVecGetValues(cusparseConstSpVecDescr_t object, const void** values) {
  return get(object, &cusparseSpVecDescr::values, const_cast<void**>(values));
}

cusparseStatus_t cusparseConstDnVecGetValues(cusparseConstDnVecDescr_t object, const void** values) {
  return get(object, &cusparseDnVecDescr::values, const_cast<void**>(values));
}

cusparseStatus_t cusparseConstSpMatGetValues(cusparseConstSpMatDescr_t object, const void** values) {
  return get(object, &cusparseSpMatDescr::values, const_cast<void**>(values));
}

cusparseStatus_t cusparseConstDnMatGetValues(cusparseConstDnMatDescr_t object, const void** values) {
  return get(object, &cusparseDnMatDescr::values, const_cast<void**>(values));
}

cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t vector, cusparseIndexBase_t* value) {
  return get(vector, &cusparseSpVecDescr::base, value);
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int* count, int64_t* stride) {
  return call([&] { tell(count, given(matrix).batch_count), tell(stride, matrix->batch_stride); });
}
