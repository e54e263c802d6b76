// Between dense and sparse.
#include "runtime/cusparse/primitives.h"
#include "runtime/cusparse/widened.cuh"

namespace wavecc::sparse {

// A warp takes a row. It counts the elements that are not zero, or if `result` has values, writes them from `starts`.
template <typename T>
__global__ void __launch_bounds__(kBlock) collect_rows(const Dense<T> a, long long* starts, const Sparse<T> result) {
  const long long row = (1LL * blockIdx.x * kBlock + threadIdx.x) / kWarpLanes;
  const unsigned lane = threadIdx.x % kWarpLanes;
  const bool is_row = row < a.rows;
  long long next = result.values && is_row ? starts[row] : 0;
  for (unsigned first = 0; first < a.columns; first += kWarpLanes) {
    const T value = is_row && first + lane < a.columns ? a[0].get(row, first + lane) : T(0);
    const unsigned found = __ballot_sync(kWholeWarp, value != T(0));
    const long long entry = next + __popc(found & ((1u << lane) - 1));
    next += __popc(found);
    if (value == T(0) || !result.values || entry >= result.count) continue;
    result.values[entry] = value;
    result.minor.set(entry, first + lane);
    if (!result.is_compressed) result.major.set(entry, row);
  }
  if (!result.values && row <= a.rows && lane == 0) starts[row] = next;
}

template <typename T>
void collect(const Dense<T>& a, long long* starts, const Sparse<T>& result, cudaStream_t stream) {
  run(collect_rows<T>, divide_up(a.rows + 1LL, kBlock / kWarpLanes), kBlock, stream, a, starts, result);
}

// Where each row's entries start, and then their number.
template <typename T>
void find_starts(const Dense<T>& a, long long* starts, cudaStream_t stream) {
  collect(a, starts, Sparse<T>{}, stream);
  scan(starts, a.rows + 1, stream);
}

void write_offsets(const long long* starts, const Pattern pattern, cudaStream_t stream) {
  if (!pattern.is_compressed || pattern.major.data == nullptr) return;
  for_each(pattern.lines() + 1, stream, [=] __device__(long long line) { pattern.major.set(line, starts[line]); });
}

void write_counts(const long long* starts, int lines, int* counts, int* total, cudaStream_t stream) {
  for_each(lines + 1, stream, [=] __device__(long long line) {
    if (line < lines)
      counts[line] = starts[line + 1] - starts[line];
    else
      *total = starts[lines];
  });
}

// Halves pass through floats.
cudaDataType arithmetic_for(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF ? CUDA_R_32F : type; }

// In the formats with blocks, the program has chosen the pattern.
template <typename T>
void fill_pattern(const Dense<T> a, const Sparse<T> b, cudaStream_t stream) {
  for_each(b.count, stream, [=] __device__(long long entry) {
    const Place place = b.place_of(entry);
    b.values[entry] = place.is_padding() ? T(0) : a[0].get(place.row, place.column);
  });
}

// Under Step::Check it counts the entries.
cusparseStatus_t make_sparse(Step step, cusparseHandle_t handle, const cusparseDnMatDescr* a, cusparseSpMatDescr* b) {
  if (a == nullptr) return CUSPARSE_STATUS_INVALID_VALUE;
  return call(handle, arithmetic_for(a->type), [&](auto zero) {
    using T = decltype(zero);
    require(a->rows == given(b).rows && a->columns == b->columns);
    require_type(b->type, a->type);
    require(step == Step::Check || b->count == 0 || (b->minor != nullptr && b->values != nullptr));
    const Widened<T, cusparseDnMatDescr> wide_a(*a, Role::Input, Step::Run, handle->stream);
    const Widened<T, cusparseSpMatDescr> wide_b(*b, Role::Result, step, handle->stream);
    const Sparse<T> result = operand<T>(wide_b);
    if (result.tiling.kind != Tiling::None) {
      if (step == Step::Run) fill_pattern(operand<T>(wide_a), result, handle->stream);
      return wide_b.write_back();
    }
    const Dense<T> lines = result.order == Major::Row ? operand<T>(wide_a) : operand<T>(wide_a).transposed();
    const Scratch<long long> starts(lines.rows + 1, handle->stream);
    find_starts(lines, starts.get(), handle->stream);
    write_offsets(starts.get(), result, handle->stream);
    if (step == Step::Check) b->count = counted(fetch(starts.get() + lines.rows, handle->stream));
    if (step == Step::Check || b->count == 0) return;
    require(b->major != nullptr);
    collect(lines, starts.get(), result, handle->stream);
    wide_b.write_back();
  });
}

template <typename T>
void make_dense(const Sparse<T> a, const Dense<T> b, cudaStream_t stream) {
  require(a.rows == b.rows && a.columns == b.columns);
  scale(blas::kZero, b.matrix.row_stride == 1 ? b : b.transposed(), stream);
  for_each(a.count, stream, [=] __device__(long long entry) {
    const Place place = a.place_of(entry);
    if (!place.is_padding()) b[0].set(place.row, place.column, a.values[entry]);
  });
}

template <typename T>
void count_nonzeros(cusparseHandle_t handle, cusparseDirection_t direction, const Dense<T>& a, int* counts,
                    int* total) {
  require(a.rows >= 0 && a.columns >= 0 && a.matrix.column_stride >= a.rows && total != nullptr);
  const Dense<T> lines = direction == CUSPARSE_DIRECTION_ROW ? a : a.transposed();
  const Scratch<long long> starts(lines.rows + 1, handle->stream);
  const Scratch<int> sum(1, handle->stream);
  const bool is_for_host = handle->pointer_mode == CUSPARSE_POINTER_MODE_HOST;
  find_starts(lines, starts.get(), handle->stream);
  write_counts(starts.get(), lines.rows, counts, is_for_host ? sum.get() : total, handle->stream);
  if (is_for_host) copy_and_wait(total, sum.get(), sizeof(int), handle->stream);
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseDenseToSparse_bufferSize(cusparseHandle_t handle, cusparseConstDnMatDescr_t a,
                                                  cusparseSpMatDescr_t b, cusparseDenseToSparseAlg_t algorithm,
                                                  size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseDenseToSparse_analysis(cusparseHandle_t handle, cusparseConstDnMatDescr_t a,
                                                cusparseSpMatDescr_t b, cusparseDenseToSparseAlg_t algorithm,
                                                void* buffer) {
  return make_sparse(Step::Check, handle, a, b);
}

cusparseStatus_t cusparseDenseToSparse_convert(cusparseHandle_t handle, cusparseConstDnMatDescr_t a,
                                               cusparseSpMatDescr_t b, cusparseDenseToSparseAlg_t algorithm,
                                               void* buffer) {
  return make_sparse(Step::Run, handle, a, b);
}

cusparseStatus_t cusparseSparseToDense_bufferSize(cusparseHandle_t handle, cusparseConstSpMatDescr_t a,
                                                  cusparseDnMatDescr_t b, cusparseSparseToDenseAlg_t algorithm,
                                                  size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t a, cusparseDnMatDescr_t b,
                                       cusparseSparseToDenseAlg_t algorithm, void* buffer) {
  if (a == nullptr) return CUSPARSE_STATUS_INVALID_VALUE;
  return call(handle, arithmetic_for(a->type), [&](auto zero) {
    using T = decltype(zero);
    require_type(given(b).type, a->type);
    const Widened<T, cusparseSpMatDescr> wide_a(*a, Role::Input, Step::Run, handle->stream);
    const Widened<T, cusparseDnMatDescr> wide_b(*b, Role::Result, Step::Run, handle->stream);
    make_dense(operand<T>(wide_a), operand<T>(wide_b), handle->stream);
    wide_b.write_back();
  });
}

#define ROUTINES(S, T)                                                                                                 \
  cusparseStatus_t cusparse##S##nnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, int n,              \
                                    cusparseMatDescr_t description, const T* a, int lda, int* counts, int* total) {    \
    return call(handle, [&] { count_nonzeros(handle, direction, wavecc::blas::dense(a, m, n, lda), counts, total); }); \
  }

__WAVECC_SPARSE_TYPES(ROUTINES)
