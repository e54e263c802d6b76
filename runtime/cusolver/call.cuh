// The frame round each of cuSOLVER's functions, and the checks of their arguments.
#pragma once

#include <climits>

#include "cusolverDn.h"
#include "runtime/blas/factors.cuh"
#include "runtime/cusolver/status.h"

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t determinism = CUSOLVER_DETERMINISTIC_RESULTS;  // Results repeat in either mode.
};

// NVIDIA's Jacobi routines report on their iteration here. Ours report on the QR iteration that stands in for it.
struct syevjInfo {
  double residual = 0;
  int sweeps = 0;
};
struct gesvdjInfo : syevjInfo {};

namespace wavecc::solver {

using namespace blas;

// `body` takes the stream.
template <typename Body>
cusolverStatus_t call(cusolverDnHandle_t handle, const Body& body) {
  return handle == nullptr ? CUSOLVER_STATUS_NOT_INITIALIZED : call([&] { body(handle->stream); });
}

// For the 64-bit API. `body` also takes a null pointer to the type, which all of `types` must be.
template <typename Body>
cusolverStatus_t call(cusolverDnHandle_t handle, std::initializer_list<cudaDataType> types, const Body& body) {
  return call(handle, [&](cudaStream_t stream) {
    require(std::all_of(types.begin(), types.end(), [&](cudaDataType type) { return type == *types.begin(); }));
    require(with_number(*types.begin(), [&](auto zero) { body(stream, static_cast<decltype(zero)*>(nullptr)); }));
  });
}

template <typename T>
T* like(T* /*model*/, const void* data) {
  return static_cast<T*>(const_cast<void*>(data));
}

inline int counted(long long count) {
  require(count >= 0);
  if (count > INT_MAX) refuse_unimplemented("a size above 2^31 - 1 in cuSOLVER", CUSOLVER_STATUS_NOT_SUPPORTED);
  return static_cast<int>(count);
}

template <typename Pointer>
auto matrix(Pointer data, long long rows, long long columns, long long leading_dimension, int batch_count = 1) {
  require(leading_dimension >= std::max(rows, 1LL));
  return dense(data, counted(rows), counted(columns), leading_dimension, counted(batch_count));
}

template <typename T>
Dense<NumberOf<T>> column(const T* data, long long length, int batch_count = 1) {
  return dense(data, counted(length), 1, length, batch_count);
}

// The stored triangle of a Hermitian matrix or of its Cholesky factor, seen as the lower one.
template <typename T>
Dense<T> as_lower(cublasFillMode_t fill, const Dense<T>& a) {
  require(fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER);
  return fill == CUBLAS_FILL_MODE_LOWER ? a : a.adjoint();
}

inline void clear_info(int* info, cudaStream_t stream, int count = 1) {
  if (info != nullptr) check(cudaMemsetAsync(info, 0, count * sizeof(int), stream));
}

template <typename Size>
cusolverStatus_t ask_for_work(cusolverDnHandle_t handle, Size* size, size_t* host_size = nullptr) {
  return call(handle, [&](cudaStream_t) {
    given(size) = kTokenSize;
    if (host_size != nullptr) *host_size = kTokenSize;
  });
}

// a = l l^H, in the lower triangle. `info` gets the order of the first leading minor that is not positive, or 0.
template <typename T>
void factor_cholesky(const Dense<T>& a, int* info, cudaStream_t stream);

}  // namespace wavecc::solver
