// SDDMM: the product of dense matrices, at the entries of a sparse one.
#include "runtime/cusparse/widened.cuh"

namespace wavecc::sparse {

template <typename T>
void sample(Scalar first, const Dense<T> a, const Dense<T> b, Scalar second, const Sparse<T> c, cudaStream_t stream) {
  for_each(c.count, stream, [=] __device__(long long entry) {
    const Place place = c.place_of(entry);
    if (place.is_padding()) return;
    const T beta = value_of<T>(second);
    T sum = 0;
    for (int index = 0; index < a.columns; ++index) sum += a[0].get(place.row, index) * b[0].get(index, place.column);
    sum = value_of<T>(first) * sum;
    c.values[entry] = beta == T(0) ? sum : sum + beta * c.values[entry];
  });
}

cusparseStatus_t sample(Step step, cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                        const void* alpha, const cusparseDnMatDescr* a, const cusparseDnMatDescr* b, const void* beta,
                        const cusparseSpMatDescr* c, cudaDataType type) {
  return call(handle, type, [&](auto zero) {
    using T = decltype(zero);
    require(given(a).batch_count <= given(c).batch_count && given(b).batch_count <= c->batch_count);
    const Widened<T, cusparseDnMatDescr> wide_a(*a, Role::Input, step, handle->stream),
        wide_b(*b, Role::Input, step, handle->stream);
    const Widened<T, cusparseSpMatDescr> wide_c(*c, Role::Result, step, handle->stream);
    for (int batch = 0; batch < c->batch_count; ++batch) {
      const Dense<T> left = operand<T>(wide_a, op_a, batch), right = operand<T>(wide_b, op_b, batch);
      require(left.rows == c->rows && left.columns == right.rows && right.columns == c->columns);
      if (step == Step::Run)
        sample(scalar<T>(handle, alpha), left, right, scalar<T>(handle, beta), operand<T>(wide_c, {}, batch),
               handle->stream);
    }
    wide_c.write_back();
  });
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseSDDMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                          const void* alpha, cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b,
                                          const void* beta, cusparseSpMatDescr_t c, cudaDataType type,
                                          cusparseSDDMMAlg_t algorithm, size_t* size) {
  if (const cusparseStatus_t status = call([&] { ask_for_buffer(size); })) return status;
  return sample(Step::Check, handle, op_a, op_b, alpha, a, b, beta, c, type);
}

cusparseStatus_t cusparseSDDMM_preprocess(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                          const void* alpha, cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b,
                                          const void* beta, cusparseSpMatDescr_t c, cudaDataType type,
                                          cusparseSDDMMAlg_t algorithm, void* buffer) {
  return sample(Step::Check, handle, op_a, op_b, alpha, a, b, beta, c, type);
}

cusparseStatus_t cusparseSDDMM(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                               const void* alpha, cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b,
                               const void* beta, cusparseSpMatDescr_t c, cudaDataType type,
                               cusparseSDDMMAlg_t algorithm, void* buffer) {
  return sample(Step::Run, handle, op_a, op_b, alpha, a, b, beta, c, type);
}
