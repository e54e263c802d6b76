// SpGEMM: every product of two entries is listed, the list is sorted, and neighbours with the same place are added
// (Bell, Dalton and Olson, "Exposing fine-grained parallelism in algebraic multigrid methods", 2012). Each step has a
// thread for each product, whatever the lengths of the rows.
#include "runtime/cusparse/sorted.cuh"

// The product, until it is copied out.
struct cusparseSpGEMMDescr {
  wavecc::numerics::DeviceMemory keys;
  wavecc::numerics::DeviceMemory values;
  int count = 0;
};

namespace wavecc::sparse {

// Numbers the products: those of a's first entry, then of its second.
struct Terms {
  Pattern a;
  Pattern b;
  const long long* starts;

  __device__ int2 entries_of(int term) const {
    const int left = first_failing(a.count, [&](int entry) { return starts[entry + 1] <= term; });
    return make_int2(left, b.major[a.minor[left]] + (term - starts[left]));
  }
  __device__ Place operator()(int term) const {
    const int2 entries = entries_of(term);
    return {a.place_of(entries.x).row, b.minor[entries.y]};
  }
};

int count_terms(const Pattern a, const Pattern b, long long* starts, cudaStream_t stream) {
  for_each(a.count + 1, stream, [=] __device__(long long entry) {
    starts[entry] = entry < a.count ? b.major[a.minor[entry] + 1] - b.major[a.minor[entry]] : 0;
  });
  scan(starts, a.count + 1, stream);
  const long long count = fetch(starts + a.count, stream);
  require(count < INT_MAX, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  return count;
}

// slots[i] becomes the number of different places before term i.
int count_places(const Sorted sorted, long long* slots, cudaStream_t stream) {
  for_each(sorted.count + 1, stream, [=] __device__(long long term) {
    slots[term] = term < sorted.count && (term == 0 || sorted.keys[term] != sorted.keys[term - 1]);
  });
  scan(slots, sorted.count + 1, stream);
  return fetch(slots + sorted.count, stream);
}

template <typename T>
void compute(const Sparse<T> a, const Sparse<T> b, cusparseSpGEMMDescr& product, cudaStream_t stream) {
  const Scratch<long long> starts(a.count + 1, stream);
  const Terms terms = {a, b, starts.get()};
  const Sorting sorting(a.rows, b.columns, count_terms(a, b, starts.get(), stream), terms, stream);
  const Sorted sorted = *sorting;
  const Scratch<long long> memory(sorted.count + 1, stream);
  const long long* const slots = memory.get();
  product.count = count_places(sorted, memory.get(), stream);
  product.keys = allocate(product.count * sizeof(Key));
  product.values = allocate(product.count * sizeof(T));
  Key* const keys = static_cast<Key*>(product.keys.get());
  T* const values = static_cast<T*>(product.values.get());
  for_each(sorted.count, stream, [=] __device__(long long first) {
    if (slots[first] == slots[first + 1]) return;
    T sum = 0;
    for (int term = first; term < sorted.count && sorted.keys[term] == sorted.keys[first]; ++term) {
      const int2 entries = terms.entries_of(sorted.order[term]);
      sum += a.values[entries.x] * b.values[entries.y];
    }
    keys[slots[first]] = sorted.keys[first];
    values[slots[first]] = sum;
  });
}

// If beta is not zero, c already has the product's pattern.
template <typename T>
void copy_out(Scalar first, const cusparseSpGEMMDescr& product, Scalar second, const Sparse<T> c, cudaStream_t stream) {
  require(product.keys != nullptr && c.count == product.count && c.major.data != nullptr);
  require(c.count == 0 || (c.minor.data != nullptr && c.values != nullptr));
  const Sorted sorted = {c.rows, c.columns, c.count, static_cast<Key*>(product.keys.get()), nullptr};
  const T* const values = static_cast<T*>(product.values.get());
  for_each(std::max(c.count, c.rows + 1), stream, [=] __device__(long long index) {
    if (index <= c.rows) c.major.set(index, sorted.start_of(index));
    if (index >= c.count) return;
    const T beta = value_of<T>(second), scaled = value_of<T>(first) * values[index];
    c.minor.set(index, sorted.place_of(index).column);
    c.values[index] = beta == T(0) ? scaled : scaled + beta * c.values[index];
  });
}

// As in NVIDIA's, all three are CSR and none is transposed.
void check_product(cusparseOperation_t op_a, cusparseOperation_t op_b, const cusparseSpMatDescr* a,
                   const cusparseSpMatDescr* b, const cusparseSpMatDescr* c) {
  for (const cusparseSpMatDescr* matrix : {a, b, c})
    require(given(matrix).format == CUSPARSE_FORMAT_CSR, CUSPARSE_STATUS_NOT_SUPPORTED);
  require(!is_transposed(op_a) && !is_transposed(op_b), CUSPARSE_STATUS_NOT_SUPPORTED);
  require(a->rows == c->rows && a->columns == b->rows && b->columns == c->columns);
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* product) { return create(product); }
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t product) { return destroy(product); }

cusparseStatus_t cusparseSpGEMM_workEstimation(cusparseHandle_t handle, cusparseOperation_t op_a,
                                               cusparseOperation_t op_b, const void* alpha, cusparseConstSpMatDescr_t a,
                                               cusparseConstSpMatDescr_t b, const void* beta, cusparseSpMatDescr_t c,
                                               cudaDataType type, cusparseSpGEMMAlg_t algorithm,
                                               cusparseSpGEMMDescr_t product, size_t* size, void* buffer) {
  return call(handle, [&] {
    check_product(op_a, op_b, a, b, c);
    if (buffer == nullptr) ask_for_buffer(size);
  });
}

cusparseStatus_t cusparseSpGEMM_compute(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                        const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
                                        const void* beta, cusparseSpMatDescr_t c, cudaDataType type,
                                        cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t product, size_t* size,
                                        void* buffer) {
  return call(handle, type, [&](auto zero) {
    check_product(op_a, op_b, a, b, c);
    if (buffer == nullptr) return ask_for_buffer(size);
    compute(operand<decltype(zero)>(*a), operand<decltype(zero)>(*b), given(product), handle->stream);
    c->count = product->count;
  });
}

cusparseStatus_t cusparseSpGEMM_copy(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                     const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
                                     const void* beta, cusparseSpMatDescr_t c, cudaDataType type,
                                     cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t product) {
  return call(handle, type, [&](auto zero) {
    using T = decltype(zero);
    check_product(op_a, op_b, a, b, c);
    copy_out(scalar<T>(handle, alpha), given(product), scalar<T>(handle, beta), operand<T>(*c), handle->stream);
  });
}
