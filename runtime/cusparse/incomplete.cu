// Incomplete LU and Cholesky factorisations with no fill, of CSR with sorted rows (Saad, "Iterative methods for sparse
// linear systems", section 10.3). A row needs the same rows as in a solve with the lower triangle.
#include <optional>

#include "runtime/cusparse/schedule.cuh"

struct csrilu02Info {
  std::optional<wavecc::sparse::Schedule> schedule;
  wavecc::numerics::DeviceMemory first_zero;  // A row, as an unsigned number, so that kNoEntry is the greatest.
  int base = 0;
};
struct csric02Info : csrilu02Info {};

namespace wavecc::sparse {

template <typename T>
Sparse<NumberOf<T>> square(int n, int count, const cusparseMatDescr* description, const T* values, const int* offsets,
                           const int* columns) {
  require(given(description).type == CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  const Pattern pattern = {counted(n), n, counted(count), indices_at(offsets, description->base),
                           indices_at(columns, description->base)};
  return {pattern, own(values)};
}

void analyse(const Pattern& pattern, csrilu02Info& info, cudaStream_t stream) {
  info.schedule.emplace(pattern, blas::Part::Lower, stream);
  info.first_zero = allocate(sizeof(int));
  info.base = pattern.major.base;
  copy_and_wait(info.first_zero.get(), &info.schedule->first_missing_diagonal, sizeof(int), stream);
}

// Calls body(own, other) for each column that two ranges of entries share.
template <typename Body>
__device__ void intersect(const Pattern& a, int own, int own_end, int other, int other_end, const Body& body) {
  while (own < own_end && other < other_end) {
    const int difference = a.minor[own] - a.minor[other];
    if (difference == 0) body(own, other);
    own += difference <= 0;
    other += difference >= 0;
  }
}

enum class Method : uint8_t { Lu, Cholesky };

template <typename T>
void factor(Method method, const Sparse<T> a, const csrilu02Info& info, cudaStream_t stream) {
  require(info.schedule && info.schedule->order == a.rows);
  const Levels levels = info.schedule->levels;
  unsigned* const first_zero = static_cast<unsigned*>(info.first_zero.get());
  check(cudaMemsetAsync(first_zero, kNoEntry, sizeof(unsigned), stream));
  walk(*info.schedule, 1, 1, stream, [=] __device__(int row, int, int, int) {
    if (row == kNoEntry) return;
    const int start = a.major[row], end = a.major[row + 1], diagonal = levels.diagonals[row];
    RealOf<T> squares = 0;
    for (int entry = start; entry < end && a.minor[entry] < row; ++entry) {
      const int above = a.minor[entry], pivot = levels.diagonals[above];
      if (pivot == kNoEntry) continue;
      T value = a.values[entry];
      if (method == Method::Cholesky)
        intersect(a, start, entry, a.major[above], pivot,
                  [&](int own, int other) { value -= a.values[own] * conjugate(a.values[other]); });
      a.values[entry] = value = value / a.values[pivot];
      squares += square_of(value);
      if (method == Method::Lu)
        intersect(a, entry + 1, end, pivot + 1, a.major[above + 1],
                  [&](int own, int other) { a.values[own] -= value * a.values[other]; });
    }
    if (diagonal != kNoEntry && method == Method::Cholesky)
      a.values[diagonal] = sqrt(real_part(a.values[diagonal]) - squares);
    if (diagonal == kNoEntry || !(size_of(a.values[diagonal]) > 0)) atomicMin(first_zero, row);
  });
}

cusparseStatus_t find_zero_pivot(cusparseHandle_t handle, const csrilu02Info* info, int* position) {
  return call(handle, [&] {
    require(given(info).schedule && position != nullptr);
    const int row = fetch(static_cast<const int*>(info->first_zero.get()), handle->stream);
    const int result = row == kNoEntry ? row : row + info->base;
    copy_and_wait(position, &result, sizeof result, handle->stream);
    require(row == kNoEntry, CUSPARSE_STATUS_ZERO_PIVOT);
  });
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info) { return create(info); }

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) { return destroy(info); }

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info, int* position) {
  return find_zero_pivot(handle, info, position);
}

cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t* info) { return create(info); }

cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info) { return destroy(info); }

cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle, csric02Info_t info, int* position) {
  return find_zero_pivot(handle, info, position);
}

#define ROUTINES(S, T)                                                                                                \
  cusparseStatus_t cusparse##S##csrilu02_bufferSize(cusparseHandle_t handle, int n, int count,                        \
                                                    cusparseMatDescr_t description, T* values, const int* offsets,    \
                                                    const int* columns, csrilu02Info_t info, int* size) {             \
    return call(handle, [&] { ask_for_buffer(size); });                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##csrilu02_analysis(                                                                    \
      cusparseHandle_t handle, int n, int count, cusparseMatDescr_t description, const T* values, const int* offsets, \
      const int* columns, csrilu02Info_t info, cusparseSolvePolicy_t policy, void* buffer) {                          \
    return call(handle, [&] {                                                                                         \
      analyse(square(n, count, description, values, offsets, columns), given(info), handle->stream);                  \
    });                                                                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##csrilu02(cusparseHandle_t handle, int n, int count, cusparseMatDescr_t description,   \
                                         T* values, const int* offsets, const int* columns, csrilu02Info_t info,      \
                                         cusparseSolvePolicy_t policy, void* buffer) {                                \
    return call(handle, [&] {                                                                                         \
      factor(Method::Lu, square(n, count, description, values, offsets, columns), given(info), handle->stream);       \
    });                                                                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##csric02_bufferSize(cusparseHandle_t handle, int n, int count,                         \
                                                   cusparseMatDescr_t description, T* values, const int* offsets,     \
                                                   const int* columns, csric02Info_t info, int* size) {               \
    return call(handle, [&] { ask_for_buffer(size); });                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##csric02_analysis(                                                                     \
      cusparseHandle_t handle, int n, int count, cusparseMatDescr_t description, const T* values, const int* offsets, \
      const int* columns, csric02Info_t info, cusparseSolvePolicy_t policy, void* buffer) {                           \
    return call(handle, [&] {                                                                                         \
      analyse(square(n, count, description, values, offsets, columns), given(info), handle->stream);                  \
    });                                                                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##csric02(cusparseHandle_t handle, int n, int count, cusparseMatDescr_t description,    \
                                        T* values, const int* offsets, const int* columns, csric02Info_t info,        \
                                        cusparseSolvePolicy_t policy, void* buffer) {                                 \
    return call(handle, [&] {                                                                                         \
      factor(Method::Cholesky, square(n, count, description, values, offsets, columns), given(info), handle->stream); \
    });                                                                                                               \
  }

__WAVECC_SPARSE_TYPES(ROUTINES)
