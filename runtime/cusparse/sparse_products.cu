// SpGEMM: every product of two entries is listed, the list is sorted, and neighbours with the same place are added
// (Bell, Dalton and Olson, "Exposing fine-grained parallelism in algebraic multigrid methods", 2012). Each step has a
// thread for each product, whatever the lengths of the rows.
#include "runtime/cusparse/sorted.cuh"

struct cusparseSpGEMMDescr {
  int count = 0;
  int terms = 0;
  wavecc::numerics::DeviceMemory keys;    // Of the product's entries.
  wavecc::numerics::DeviceMemory values;  // Until they are copied out.
  // The plan, which only SpGEMMreuse keeps: the two entries of each term in order, and where each sum's terms start.
  wavecc::numerics::DeviceMemory factors;
  wavecc::numerics::DeviceMemory starts;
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

void plan_product(const Pattern& a, const Pattern& b, cusparseSpGEMMDescr& product, cudaStream_t stream) {
  const Scratch<long long> first_terms(a.count + 1, stream);
  const Terms terms = {a, b, first_terms.get()};
  product.terms = count_terms(a, b, first_terms.get(), stream);
  const Sorting sorting(a.rows, b.columns, product.terms, terms, stream);
  const Sorted sorted = *sorting;
  const Scratch<long long> memory(sorted.count + 1, stream);
  const long long* const slots = memory.get();
  number_places(sorted, memory.get(), stream);
  product.count = fetch(slots + sorted.count, stream);
  product.keys = allocate(product.count * sizeof(Key));
  product.factors = allocate(product.terms * sizeof(int2));
  product.starts = allocate((product.count + 1) * sizeof(int));
  Key* const keys = static_cast<Key*>(product.keys.get());
  int2* const factors = static_cast<int2*>(product.factors.get());
  int* const starts = static_cast<int*>(product.starts.get());
  for_each(sorted.count + 1, stream, [=] __device__(long long term) {
    if (term == sorted.count || slots[term] != slots[term + 1]) starts[slots[term]] = term;
    if (term == sorted.count) return;
    factors[term] = terms.entries_of(sorted.order[term]);
    if (slots[term] != slots[term + 1]) keys[slots[term]] = sorted.keys[term];
  });
}

// values = alpha (a b) + beta values, at the planned entries.
template <typename T>
void add_terms(Scalar alpha, const T* a, const T* b, const cusparseSpGEMMDescr& product, Scalar beta, T* values,
               cudaStream_t stream) {
  require(product.starts != nullptr);
  const int2* const factors = static_cast<int2*>(product.factors.get());
  const int* const starts = static_cast<int*>(product.starts.get());
  for_each(product.count, stream, [=] __device__(long long entry) {
    T sum = 0;
    for (int term = starts[entry]; term < starts[entry + 1]; ++term) sum += a[factors[term].x] * b[factors[term].y];
    sum = value_of<T>(alpha) * sum;
    values[entry] = value_of<T>(beta) == T(0) ? sum : sum + value_of<T>(beta) * values[entry];
  });
}

template <typename T>
void compute(const Sparse<T>& a, const Sparse<T>& b, cusparseSpGEMMDescr& product, cudaStream_t stream) {
  plan_product(a, b, product, stream);
  product.values = allocate(product.count * sizeof(T));
  add_terms(blas::kOne, a.values, b.values, product, blas::kZero, static_cast<T*>(product.values.get()), stream);
  product.factors.reset();
  product.starts.reset();
}

void write_pattern(const cusparseSpGEMMDescr& product, const Pattern c, cudaStream_t stream) {
  require(product.keys != nullptr && c.count == product.count && c.major.data != nullptr);
  require(c.count == 0 || c.minor.data != nullptr);
  const Sorted sorted = {c.rows, c.columns, c.count, static_cast<Key*>(product.keys.get()), nullptr};
  for_each(std::max(c.count, c.rows + 1), stream, [=] __device__(long long index) {
    if (index <= c.rows) c.major.set(index, sorted.start_of(index));
    if (index < c.count) c.minor.set(index, sorted.place_of(index).column);
  });
}

// If beta is not zero, c already has the product's pattern.
template <typename T>
void copy_out(Scalar first, const cusparseSpGEMMDescr& product, Scalar second, const Sparse<T> c, cudaStream_t stream) {
  require(product.values != nullptr && (c.count == 0 || c.values != nullptr));
  write_pattern(product, c, stream);
  const T* const values = static_cast<T*>(product.values.get());
  for_each(c.count, stream, [=] __device__(long long index) {
    const T beta = value_of<T>(second), scaled = value_of<T>(first) * values[index];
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
    if (buffer == nullptr) return ask_for_buffer(size);
    const Scratch<long long> starts(a->count + 1, handle->stream);
    given(product).terms = count_terms(pattern_of(*a), pattern_of(*b), starts.get(), handle->stream);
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

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t product, int64_t* count) {
  return call([&] { given(count) = given(product).terms; });
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(cusparseHandle_t handle, cusparseOperation_t op_a,
                                               cusparseOperation_t op_b, const void* alpha, cusparseConstSpMatDescr_t a,
                                               cusparseConstSpMatDescr_t b, const void* beta, cusparseSpMatDescr_t c,
                                               cudaDataType type, cusparseSpGEMMAlg_t algorithm,
                                               cusparseSpGEMMDescr_t product, float share, size_t* size, void* buffer,
                                               size_t* compute_size) {
  return call(handle, [&] {
    check_product(op_a, op_b, a, b, c);
    ask_for_buffer(buffer == nullptr ? size : compute_size);
  });
}

cusparseStatus_t cusparseSpGEMMreuse_workEstimation(cusparseHandle_t handle, cusparseOperation_t op_a,
                                                    cusparseOperation_t op_b, cusparseConstSpMatDescr_t a,
                                                    cusparseConstSpMatDescr_t b, cusparseSpMatDescr_t c,
                                                    cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t product,
                                                    size_t* size, void* buffer) {
  return call(handle, [&] {
    check_product(op_a, op_b, a, b, c);
    if (buffer == nullptr) ask_for_buffer(size);
  });
}

cusparseStatus_t cusparseSpGEMMreuse_nnz(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                         cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
                                         cusparseSpMatDescr_t c, cusparseSpGEMMAlg_t algorithm,
                                         cusparseSpGEMMDescr_t product, size_t* second_size, void* second,
                                         size_t* third_size, void* third, size_t* fourth_size, void* fourth) {
  return call(handle, [&] {
    check_product(op_a, op_b, a, b, c);
    if (second == nullptr) return ask_for_buffer(second_size), ask_for_buffer(third_size), ask_for_buffer(fourth_size);
    plan_product(pattern_of(*a), pattern_of(*b), given(product), handle->stream);
    c->count = product->count;
  });
}

cusparseStatus_t cusparseSpGEMMreuse_copy(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                          cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
                                          cusparseSpMatDescr_t c, cusparseSpGEMMAlg_t algorithm,
                                          cusparseSpGEMMDescr_t product, size_t* size, void* buffer) {
  return call(handle, [&] {
    check_product(op_a, op_b, a, b, c);
    buffer == nullptr ? ask_for_buffer(size) : write_pattern(given(product), pattern_of(*c), handle->stream);
  });
}

cusparseStatus_t cusparseSpGEMMreuse_compute(cusparseHandle_t handle, cusparseOperation_t op_a,
                                             cusparseOperation_t op_b, const void* alpha, cusparseConstSpMatDescr_t a,
                                             cusparseConstSpMatDescr_t b, const void* beta, cusparseSpMatDescr_t c,
                                             cudaDataType type, cusparseSpGEMMAlg_t algorithm,
                                             cusparseSpGEMMDescr_t product) {
  return call(handle, type, [&](auto zero) {
    using T = decltype(zero);
    check_product(op_a, op_b, a, b, c);
    require(c->count == given(product).count);
    add_terms(scalar<T>(handle, alpha), operand<T>(*a).values, operand<T>(*b).values, *product, scalar<T>(handle, beta),
              operand<T>(*c).values, handle->stream);
  });
}
