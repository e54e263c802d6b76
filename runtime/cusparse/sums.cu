// csrgeam2: the sum of two sparse matrices. Their entries are sorted together, and neighbours with the same place
// added.
#include "runtime/cusparse/sorted.cuh"

namespace wavecc::sparse {

// The entries of a, and then those of b.
struct BothPatterns {
  Pattern a;
  Pattern b;

  __device__ Place operator()(int entry) const {
    return entry < a.count ? a.place_of(entry) : b.place_of(entry - a.count);
  }
};

class Union {
 public:
  Union(const BothPatterns& both, cudaStream_t stream)
      : sorting_(both.a.rows, both.a.columns, counted(0LL + both.a.count + both.b.count), both, stream),
        slots_(sorted().count + 1, stream) {
    number_places(sorted(), slots_.get(), stream);
  }

  const Sorted& sorted() const { return *sorting_; }
  const long long* slots() const { return slots_.get(); }

 private:
  Sorting sorting_;
  Scratch<long long> slots_;
};

Pattern csr(int m, int n, const cusparseMatDescr* description, int count, const int* offsets, const int* columns) {
  require(m >= 0 && n >= 0 && count >= 0);
  require(given(description).type == CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return {m, n, count, indices_at(offsets, description->base), indices_at(columns, description->base)};
}

void count_sum(cusparseHandle_t handle, const BothPatterns& both, const Pattern c, int* total) {
  require(total != nullptr);
  const Union merged(both, handle->stream);
  const Sorted sorted = merged.sorted();
  const long long* const slots = merged.slots();
  for_each(c.rows + 1, handle->stream,
           [=] __device__(long long row) { c.major.set(row, slots[sorted.start_of(row)]); });
  // The lower half of the count is all of it.
  check(cudaMemcpyAsync(total, slots + sorted.count, sizeof *total, cudaMemcpyDefault, handle->stream));
  if (handle->pointer_mode == CUSPARSE_POINTER_MODE_HOST) check(cudaStreamSynchronize(handle->stream));
}

template <typename T>
void add(Scalar alpha, const Sparse<T> a, Scalar beta, const Sparse<T> b, const Sparse<T> c, cudaStream_t stream) {
  const Union merged({a, b}, stream);
  const Sorted sorted = merged.sorted();
  const long long* const slots = merged.slots();
  for_each(sorted.count, stream, [=] __device__(long long first) {
    if (slots[first] == slots[first + 1]) return;
    T sum = 0;
    for (int term = first; term < sorted.count && sorted.keys[term] == sorted.keys[first]; ++term) {
      const int entry = sorted.order[term];
      sum += entry < a.count ? value_of<T>(alpha) * a.values[entry] : value_of<T>(beta) * b.values[entry - a.count];
    }
    c.minor.set(slots[first], sorted.place_of(first).column);
    c.values[slots[first]] = sum;
  });
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n, cusparseMatDescr_t a, int a_count,
                                      const int* a_offsets, const int* a_columns, cusparseMatDescr_t b, int b_count,
                                      const int* b_offsets, const int* b_columns, cusparseMatDescr_t c, int* c_offsets,
                                      int* total, void* buffer) {
  return call(handle, [&] {
    count_sum(handle, {csr(m, n, a, a_count, a_offsets, a_columns), csr(m, n, b, b_count, b_offsets, b_columns)},
              csr(m, n, c, 0, c_offsets, nullptr), total);
  });
}

#define ROUTINES(S, T)                                                                                             \
  cusparseStatus_t cusparse##S##csrgeam2_bufferSizeExt(__WAVECC_SPARSE_TERMS(T), const T* c_values,                \
                                                       const int* c_offsets, const int* c_columns, size_t* size) { \
    return call(handle, [&] { ask_for_buffer(size); });                                                            \
  }                                                                                                                \
  cusparseStatus_t cusparse##S##csrgeam2(__WAVECC_SPARSE_TERMS(T), T* c_values, int* c_offsets, int* c_columns,    \
                                         void* buffer) {                                                           \
    using Number = NumberOf<T>;                                                                                    \
    return call(handle, [&] {                                                                                      \
      add<Number>(scalar<Number>(handle, alpha), {csr(m, n, a, a_count, a_offsets, a_columns), own(a_values)},     \
                  scalar<Number>(handle, beta), {csr(m, n, b, b_count, b_offsets, b_columns), own(b_values)},      \
                  {csr(m, n, c, 0, c_offsets, c_columns), own(c_values)}, handle->stream);                         \
    });                                                                                                            \
  }

__WAVECC_SPARSE_TYPES(ROUTINES)
