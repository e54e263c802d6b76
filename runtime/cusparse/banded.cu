// Tridiagonal and pentadiagonal systems, by Gaussian elimination with partial pivoting. A thread solves a system for
// one right-hand side.
#include "runtime/cusparse/operands.cuh"

namespace wavecc::sparse {

// Element `row` of system i is at i * of_system + row * of_row.
struct Strides {
  long long of_system;
  long long of_row;
};

// kSide diagonals lie on each side of the middle one.
template <typename T, int kSide>
struct Band {
  static constexpr int kWidth = 2 * kSide + 1;

  const T* diagonals[kWidth];  // From the lowest.
  Strides strides;
};

template <typename T, int kSide>
void solve_banded(int m, int count, const Band<T, kSide> band, T* b, Strides b_strides, cudaStream_t stream) {
  constexpr int kWidth = Band<T, kSide>::kWidth;
  // The diagonals of each upper factor, with the systems side by side.
  const Scratch<T> memory(size_t{kWidth} * m * count, stream);
  T* const factors = memory.get();
  for_each(count, stream, [=] __device__(long long system) {
    const auto x = [&](int row) -> T& { return b[system * b_strides.of_system + row * b_strides.of_row]; };
    const auto factor = [&](long long row, int item) -> T& { return factors[(kWidth * row + item) * count + system]; };
    // The rows that may become the pivot's, from the column that is being eliminated, each with its right side.
    T window[kSide + 1][kWidth + 1];
    const auto load = [&](T(&into)[kWidth + 1], int row, int first_column) {
#pragma unroll
      for (int item = 0; item < kWidth; ++item) {
        const int column = first_column + item, diagonal = column - row + kSide;
        const bool is_stored = row < m && column < m && diagonal < kWidth;
        into[item] =
            is_stored ? band.diagonals[diagonal][system * band.strides.of_system + row * band.strides.of_row] : T(0);
      }
      into[kWidth] = row < m ? x(row) : T(0);
    };
#pragma unroll
    for (int row = 0; row < kSide; ++row) load(window[row], row, 0);
    for (int row = 0; row < m; ++row) {
      load(window[kSide], row + kSide, row);
      T pivot[kWidth + 1];
#pragma unroll
      for (int item = 0; item <= kWidth; ++item) pivot[item] = window[0][item];
#pragma unroll
      for (int other = 1; other <= kSide; ++other) {
        const bool swaps = size_of(window[other][0]) > size_of(pivot[0]);
#pragma unroll
        for (int item = 0; item <= kWidth; ++item) {
          const T first = pivot[item], second = window[other][item];
          pivot[item] = swaps ? second : first;
          window[other][item] = swaps ? first : second;
        }
      }
#pragma unroll
      for (int item = 0; item <= kWidth; ++item) (item < kWidth ? factor(row, item) : x(row)) = pivot[item];
#pragma unroll
      for (int other = 1; other <= kSide; ++other) {
        const T ratio = window[other][0] / pivot[0];
#pragma unroll
        for (int item = 1; item < kWidth; ++item)
          window[other - 1][item - 1] = window[other][item] - ratio * pivot[item];
        window[other - 1][kWidth - 1] = 0;
        window[other - 1][kWidth] = window[other][kWidth] - ratio * pivot[kWidth];
      }
    }
    T known[kWidth] = {};  // From the row's own element on.
    for (int row = m - 1; row >= 0; --row) {
      T rest = x(row);
#pragma unroll
      for (int item = kWidth - 1; item > 0; --item) rest -= factor(row, item) * (known[item] = known[item - 1]);
      known[0] = x(row) = rest / factor(row, 0);
    }
  });
}

// The diagonals of system i start at i * stride, and its right-hand side at i * ldb.
template <typename T>
cusparseStatus_t gtsv(cusparseHandle_t handle, int m, int count, const T* lower, const T* middle, const T* upper,
                      int stride, T* b, int ldb) {
  return call(handle, [&] {
    constexpr int kLeastOrder = 3;  // As in NVIDIA's.
    require(m >= kLeastOrder && count >= 0 && ldb >= m);
    const Band<NumberOf<T>, 1> band = {{own(lower), own(middle), own(upper)}, {stride, 1}};
    solve_banded(m, count, band, own(b), {ldb, 1}, handle->stream);
  });
}

// The systems are side by side. NVIDIA's algorithms, numbered up to `last_algorithm`, are all this one here.
template <typename T, typename... Diagonals>
cusparseStatus_t solve_interleaved(cusparseHandle_t handle, int algorithm, int last_algorithm, int m, int count, T* x,
                                   Diagonals... diagonals) {
  return call(handle, [&] {
    require(m >= 0 && count >= 0 && algorithm >= 0 && algorithm <= last_algorithm);
    const Band<NumberOf<T>, sizeof...(Diagonals) / 2> band = {{own(diagonals)...}, {1, count}};
    solve_banded(m, count, band, own(x), band.strides, handle->stream);
  });
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

#define ROUTINES(S, T)                                                                                                 \
  cusparseStatus_t cusparse##S##gtsv2_bufferSizeExt(cusparseHandle_t handle, int m, int n, const T* lower,             \
                                                    const T* middle, const T* upper, const T* b, int ldb,              \
                                                    size_t* size) {                                                    \
    return call(handle, [&] { ask_for_buffer(size); });                                                                \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gtsv2(cusparseHandle_t handle, int m, int n, const T* lower, const T* middle,          \
                                      const T* upper, T* b, int ldb, void* buffer) {                                   \
    return gtsv(handle, m, n, lower, middle, upper, 0, b, ldb);                                                        \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gtsv2_nopivot_bufferSizeExt(cusparseHandle_t handle, int m, int n, const T* lower,     \
                                                            const T* middle, const T* upper, const T* b, int ldb,      \
                                                            size_t* size) {                                            \
    return call(handle, [&] { ask_for_buffer(size); });                                                                \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gtsv2_nopivot(cusparseHandle_t handle, int m, int n, const T* lower, const T* middle,  \
                                              const T* upper, T* b, int ldb, void* buffer) {                           \
    return gtsv(handle, m, n, lower, middle, upper, 0, b, ldb);                                                        \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gtsv2StridedBatch_bufferSizeExt(cusparseHandle_t handle, int m, const T* lower,        \
                                                                const T* middle, const T* upper, const T* x,           \
                                                                int count, int stride, size_t* size) {                 \
    return call(handle, [&] { ask_for_buffer(size); });                                                                \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gtsv2StridedBatch(cusparseHandle_t handle, int m, const T* lower, const T* middle,     \
                                                  const T* upper, T* x, int count, int stride, void* buffer) {         \
    return gtsv(handle, m, count, lower, middle, upper, stride, x, stride);                                            \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gtsvInterleavedBatch_bufferSizeExt(cusparseHandle_t handle, int algorithm, int m,      \
                                                                   const T* lower, const T* middle, const T* upper,    \
                                                                   const T* x, int count, size_t* size) {              \
    return call(handle, [&] { ask_for_buffer(size); });                                                                \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gtsvInterleavedBatch(cusparseHandle_t handle, int algorithm, int m, T* lower,          \
                                                     T* middle, T* upper, T* x, int count, void* buffer) {             \
    return solve_interleaved(handle, algorithm, /*last_algorithm=*/2, m, count, x, lower, middle, upper);              \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gpsvInterleavedBatch_bufferSizeExt(                                                    \
      cusparseHandle_t handle, int algorithm, int m, const T* lowest, const T* lower, const T* middle, const T* upper, \
      const T* highest, const T* x, int count, size_t* size) {                                                         \
    return call(handle, [&] { ask_for_buffer(size); });                                                                \
  }                                                                                                                    \
  cusparseStatus_t cusparse##S##gpsvInterleavedBatch(cusparseHandle_t handle, int algorithm, int m, T* lowest,         \
                                                     T* lower, T* middle, T* upper, T* highest, T* x, int count,       \
                                                     void* buffer) {                                                   \
    return solve_interleaved(handle, algorithm, /*last_algorithm=*/0, m, count, x, lowest, lower, middle, upper,       \
                             highest);                                                                                 \
  }

__WAVECC_SPARSE_TYPES(ROUTINES)
