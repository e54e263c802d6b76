// A sparse vector with a dense one.
#include "runtime/cusparse/operands.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::sparse {

// Each entry of x, and the element of y at its index.
template <typename T>
struct Pairs {
  int count;
  Indices indices;
  T* x;
  T* y;

  Pairs(const cusparseSpVecDescr* sparse, const cusparseDnVecDescr* dense)
      : count(given(sparse).count),
        indices(indices_at(sparse->indices, sparse->base, sparse->index_type)),
        x(static_cast<T*>(sparse->values)),
        y(static_cast<T*>(given(dense).values)) {
    require(sparse->size == dense->size);
    require_type(sparse->type, kDataType<T>);
    require_type(dense->type, kDataType<T>);
  }
};

enum class Update : uint8_t { Gather, Scatter, AddMultiple, Rotate };

template <typename T>
void update(Update kind, const Pairs<T> pairs, cudaStream_t stream, Scalar first = {}, Scalar second = {}) {
  for_each(pairs.count, stream, [=] __device__(long long entry) {
    T &x = pairs.x[entry], &y = pairs.y[pairs.indices[entry]];
    const T alpha = value_of<T>(first), beta = value_of<T>(second);
    if (kind == Update::Gather) x = y;
    if (kind == Update::Scatter) y = x;
    if (kind == Update::AddMultiple) y += alpha * x;
    if (kind != Update::Rotate) return;
    const T old_x = x;
    x = alpha * old_x + beta * y;
    y = alpha * y - beta * old_x;
  });
}

template <typename T>
__global__ void __launch_bounds__(kBlock) sum_products(const Pairs<T> pairs, cusparseOperation_t operation, T* sums) {
  T sum = 0;
  for (long long entry = blockIdx.x * kBlock + threadIdx.x; entry < pairs.count; entry += gridDim.x * kBlock)
    sum += conjugate_if(operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, pairs.x[entry]) *
           pairs.y[pairs.indices[entry]];
  sum = merge_in_block(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

template <typename T>
__global__ void __launch_bounds__(kBlock) add_sums(T* sums, unsigned count) {
  const T sum = merge_in_block(threadIdx.x < count ? sums[threadIdx.x] : T(0));
  if (threadIdx.x == 0) sums[0] = sum;
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x) {
  return call(handle, x, [&](auto zero) { update<decltype(zero)>(Update::Gather, {x, y}, handle->stream); });
}

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y) {
  return call(handle, x, [&](auto zero) { update<decltype(zero)>(Update::Scatter, {x, y}, handle->stream); });
}

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void* alpha, cusparseConstSpVecDescr_t x,
                               const void* beta, cusparseDnVecDescr_t y) {
  return call(handle, x, [&](auto zero) {
    using T = decltype(zero);
    const Pairs<T> pairs(x, y);
    scale(scalar<T>(handle, beta), operand<T>(as_column(y)), handle->stream);
    update(Update::AddMultiple, pairs, handle->stream, scalar<T>(handle, alpha));
  });
}

cusparseStatus_t cusparseRot(cusparseHandle_t handle, const void* cosine, const void* sine, cusparseSpVecDescr_t x,
                             cusparseDnVecDescr_t y) {
  return call(handle, x, [&](auto zero) {
    using T = decltype(zero);
    update<T>(Update::Rotate, {x, y}, handle->stream, scalar<T>(handle, cosine), scalar<T>(handle, sine));
  });
}

cusparseStatus_t cusparseSpVV_bufferSize(cusparseHandle_t handle, cusparseOperation_t operation,
                                         cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, const void* result,
                                         cudaDataType type, size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseSpVV(cusparseHandle_t handle, cusparseOperation_t operation, cusparseConstSpVecDescr_t x,
                              cusparseConstDnVecDescr_t y, void* result, cudaDataType type, void* buffer) {
  return call(handle, type, [&](auto zero) {
    using T = decltype(zero);
    const Pairs<T> pairs(x, y);
    require(result != nullptr);
    const unsigned blocks = std::clamp<long long>(divide_up(pairs.count, kBlock), 1, kBlock);
    const Scratch<T> sums(blocks, handle->stream);
    run(sum_products<T>, blocks, kBlock, handle->stream, pairs, operation, sums.get());
    run(add_sums<T>, 1, kBlock, handle->stream, sums.get(), blocks);
    check(cudaMemcpyAsync(result, sums.get(), sizeof(T), cudaMemcpyDefault, handle->stream));
    // In a capture, the copy becomes part of the graph.
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(handle->stream, &capture));
    if (handle->pointer_mode == CUSPARSE_POINTER_MODE_HOST && capture == cudaStreamCaptureStatusNone)
      check(cudaStreamSynchronize(handle->stream));
  });
}
