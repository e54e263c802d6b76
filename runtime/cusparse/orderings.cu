// Transposing and sorting, and the conversions between offsets and indices.
#include "runtime/cusparse/sorted.cuh"

namespace wavecc::sparse {

// Writes the sorted entries' places into `result`, whose rows are its lines.
void write_pattern(const Sorted sorted, const Pattern result, cudaStream_t stream) {
  for_each(sorted.count, stream, [=] __device__(long long entry) {
    const Place place = sorted.place_of(entry);
    result.minor.set(entry, place.column);
    if (!result.is_compressed) result.major.set(entry, place.row);
  });
  if (result.is_compressed)
    for_each(sorted.rows + 1, stream, [=] __device__(long long row) { result.major.set(row, sorted.start_of(row)); });
}

// Values are only moved, so all that matters of their type is its size.
void permute(const Sorted sorted, const void* from, void* to, int words, cudaStream_t stream) {
  for_each(sorted.count, words, 1, stream, [=] __device__(long long entry, int word, int) {
    static_cast<int*>(to)[entry * words + word] =
        static_cast<const int*>(from)[1LL * sorted.order[entry] * words + word];
  });
}

void sort_in_place(const Pattern& pattern, int* permutation, cudaStream_t stream) {
  if (pattern.count == 0) return;
  const Sorting sorting(pattern, stream);
  write_pattern(*sorting, pattern, stream);
  if (permutation == nullptr) return;
  const Scratch<int> old(pattern.count, stream);
  check(cudaMemcpyAsync(old.get(), permutation, pattern.count * sizeof(int), cudaMemcpyDeviceToDevice, stream));
  permute(*sorting, old.get(), permutation, 1, stream);
}

Pattern compressed(int lines, int length, int count, const int* offsets, const int* indices, int base) {
  return {counted(lines), counted(length), counted(count), indices_at(offsets, base), indices_at(indices, base)};
}

// These calls name no base, so there is room for indices of either.
Pattern coordinates(int lines, int length, int count, int* major, int* minor) {
  return {counted(lines) + 1, counted(length) + 1, counted(count), {major}, {minor}, Major::Row, false};
}

void count_up(int* numbers, int count, cudaStream_t stream) {
  for_each(count, stream, [=] __device__(long long index) { numbers[index] = index; });
}

void compress(const Indices rows, int count, int row_count, const Indices offsets, cudaStream_t stream) {
  for_each(row_count + 1, stream, [=] __device__(long long row) {
    offsets.set(row, first_failing(count, [&](int entry) { return rows[entry] < row; }));
  });
}

void expand(const Indices offsets, int count, int row_count, const Indices rows, cudaStream_t stream) {
  for_each(count, stream, [=] __device__(long long entry) {
    rows.set(entry, first_failing(row_count, [&](int row) { return offsets[row + 1] <= entry; }));
  });
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(cusparseHandle_t handle, int m, int n, int count, const void* values,
                                               const int* offsets, const int* columns, void* new_values,
                                               int* new_offsets, int* rows, cudaDataType type, cusparseAction_t action,
                                               cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm, size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseCsr2cscEx2(cusparseHandle_t handle, int m, int n, int count, const void* values,
                                    const int* offsets, const int* columns, void* new_values, int* new_offsets,
                                    int* rows, cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,
                                    cusparseCsr2CscAlg_t algorithm, void* buffer) {
  return call(handle, type, [&](auto zero) {
    const Sorting sorting(compressed(m, n, count, offsets, columns, base).transposed(), handle->stream);
    write_pattern(*sorting, compressed(n, m, count, new_offsets, rows, base), handle->stream);
    if (action == CUSPARSE_ACTION_NUMERIC)
      permute(*sorting, values, new_values, sizeof zero / sizeof(int), handle->stream);
  });
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n, int* permutation) {
  return call(handle, [&] { count_up(permutation, counted(n), handle->stream); });
}

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* rows, int count, int m, int* offsets,
                                  cusparseIndexBase_t base) {
  return call(handle, [&] {
    compress(indices_at(rows, base), counted(count), counted(m), indices_at(offsets, base), handle->stream);
  });
}

cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int count, int m, int* rows,
                                  cusparseIndexBase_t base) {
  return call(handle, [&] {
    expand(indices_at(offsets, base), counted(count), counted(m), indices_at(rows, base), handle->stream);
  });
}

cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int count, const int* offsets,
                                                const int* columns, size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseXcscsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int count, const int* offsets,
                                                const int* rows, size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int count, const int* rows,
                                                const int* columns, size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int count, cusparseMatDescr_t description,
                                  const int* offsets, int* columns, int* permutation, void* buffer) {
  return call(handle, [&] {
    sort_in_place(compressed(m, n, count, offsets, columns, given(description).base), permutation, handle->stream);
  });
}

cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int count, cusparseMatDescr_t description,
                                  const int* offsets, int* rows, int* permutation, void* buffer) {
  return cusparseXcsrsort(handle, n, m, count, description, offsets, rows, permutation, buffer);
}

cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int count, int* rows, int* columns,
                                       int* permutation, void* buffer) {
  return call(handle, [&] { sort_in_place(coordinates(m, n, count, rows, columns), permutation, handle->stream); });
}

cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int count, int* rows, int* columns,
                                          int* permutation, void* buffer) {
  return cusparseXcoosortByRow(handle, n, m, count, columns, rows, permutation, buffer);
}
