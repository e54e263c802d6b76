// Tridiagonal systems, by Gaussian elimination with partial pivoting. A thread solves a system for one right-hand side.
#include "runtime/cusparse/operands.cuh"

namespace wavecc::sparse {

// The diagonals of system i start at i * stride, and its right-hand side at i * ldb.
template <typename T>
void solve_tridiagonal(int m, int count, const T* lower, const T* middle, const T* upper, long long stride, T* b,
                       long long ldb, cudaStream_t stream) {
  // The three diagonals of each upper factor, with the systems side by side.
  const Scratch<T> memory(size_t{3} * m * count, stream);
  T* const factors = memory.get();
  for_each(count, stream, [=] __device__(long long system) {
    const long long first = system * stride;
    T* const x = b + system * ldb;
    const auto factor = [&](int row, int diagonal) -> T& { return factors[(3LL * row + diagonal) * count + system]; };
    T pending[4] = {middle[first], upper[first], 0, x[0]};  // The row that is not yet a pivot's, and its right side.
    for (int row = 0; row + 1 < m; ++row) {
      const T next[4] = {lower[first + row + 1], middle[first + row + 1], row + 2 < m ? upper[first + row + 1] : T(0),
                         x[row + 1]};
      const bool swaps = size_of(next[0]) > size_of(pending[0]);
      const T ratio = swaps ? pending[0] / next[0] : next[0] / pending[0];
      T rest[4];
#pragma unroll
      for (int item = 0; item < 4; ++item) {
        const T pivot = swaps ? next[item] : pending[item];
        (item < 3 ? factor(row, item) : x[row]) = pivot;
        rest[item] = (swaps ? pending[item] : next[item]) - ratio * pivot;
      }
      pending[0] = rest[1], pending[1] = rest[2], pending[3] = rest[3];
    }
    T near = x[m - 1] = pending[3] / pending[0], far = 0;
    for (int row = m - 2; row >= 0; --row) {
      x[row] = (x[row] - factor(row, 1) * near - factor(row, 2) * far) / factor(row, 0);
      far = near, near = x[row];
    }
  });
}

template <typename T>
cusparseStatus_t gtsv(cusparseHandle_t handle, int m, int count, const T* lower, const T* middle, const T* upper,
                      int stride, T* b, int ldb) {
  return call(handle, [&] {
    constexpr int kLeastOrder = 3;  // As in NVIDIA's.
    require(m >= kLeastOrder && count >= 0 && ldb >= m);
    const auto own = [](const T* numbers) { return reinterpret_cast<NumberOf<T>*>(const_cast<T*>(numbers)); };
    solve_tridiagonal(m, count, own(lower), own(middle), own(upper), stride, own(b), ldb, handle->stream);
  });
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

#define ROUTINES(S, T)                                                                                                \
  cusparseStatus_t cusparse##S##gtsv2_bufferSizeExt(cusparseHandle_t handle, int m, int n, const T* lower,            \
                                                    const T* middle, const T* upper, const T* b, int ldb,             \
                                                    size_t* size) {                                                   \
    return call(handle, [&] { ask_for_buffer(size); });                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##gtsv2(cusparseHandle_t handle, int m, int n, const T* lower, const T* middle,         \
                                      const T* upper, T* b, int ldb, void* buffer) {                                  \
    return gtsv(handle, m, n, lower, middle, upper, 0, b, ldb);                                                       \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##gtsv2_nopivot_bufferSizeExt(cusparseHandle_t handle, int m, int n, const T* lower,    \
                                                            const T* middle, const T* upper, const T* b, int ldb,     \
                                                            size_t* size) {                                           \
    return call(handle, [&] { ask_for_buffer(size); });                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##gtsv2_nopivot(cusparseHandle_t handle, int m, int n, const T* lower, const T* middle, \
                                              const T* upper, T* b, int ldb, void* buffer) {                          \
    return gtsv(handle, m, n, lower, middle, upper, 0, b, ldb);                                                       \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##gtsv2StridedBatch_bufferSizeExt(cusparseHandle_t handle, int m, const T* lower,       \
                                                                const T* middle, const T* upper, const T* x,          \
                                                                int count, int stride, size_t* size) {                \
    return call(handle, [&] { ask_for_buffer(size); });                                                               \
  }                                                                                                                   \
  cusparseStatus_t cusparse##S##gtsv2StridedBatch(cusparseHandle_t handle, int m, const T* lower, const T* middle,    \
                                                  const T* upper, T* x, int count, int stride, void* buffer) {        \
    return gtsv(handle, m, count, lower, middle, upper, stride, x, stride);                                           \
  }

__WAVECC_SPARSE_TYPES(ROUTINES)
