// The frame round every API function. Inside it failures are exceptions; outside they are CUDA's error codes.
#pragma once

#include "cuda_runtime_api.h"
#include "runtime/hsa/error.h"
#include "runtime/hsa/process.h"

namespace wavecc::core {

struct Failure {
  cudaError_t error;
};

[[noreturn]] inline void fail(cudaError_t error) { throw Failure{error}; }

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
  if (!condition) fail(error);
}

// For an API function that is built from another.
inline void require_success(cudaError_t error) { require(error == cudaSuccess, error); }

// What a pointer argument that must not be null points to.
template <typename T>
T& deref(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

template <typename T>
void store_if_wanted(T* pointer, T value) {
  if (pointer != nullptr) *pointer = value;
}

// What cudaGetLastError reports to this thread.
cudaError_t& last_error();

cudaError_t error_for(hsa::Fault fault);

// In a handler: turns the exception into an error code and records it. What only wavecc can explain is also printed.
cudaError_t record_current_exception() noexcept;

template <typename Body>
cudaError_t call(const Body& body) noexcept {
  try {
    require(!hsa::is_forked_child(), cudaErrorInitializationError);
    body();
    return cudaSuccess;
  } catch (...) {
    return record_current_exception();
  }
}

// For a question whose answer may be "not ready", which is no error to record.
template <typename IsReady>
cudaError_t query(const IsReady& is_ready) noexcept {
  bool answer = false;
  const cudaError_t error = call([&] { answer = is_ready(); });
  return error == cudaSuccess && !answer ? cudaErrorNotReady : error;
}

}  // namespace wavecc::core
