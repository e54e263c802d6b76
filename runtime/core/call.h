// How the core fails. Inside the runtime failures are exceptions; each API turns them into its own error codes.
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

inline void require_success(cudaError_t error) { require(error == cudaSuccess, error); }

// Each API function starts with this.
inline void require_own_process() { require(!hsa::is_forked_child(), cudaErrorInitializationError); }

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

cudaError_t error_for(hsa::Fault fault);

// In a handler: the exception's error code. What only wavecc can explain is also printed.
cudaError_t current_error() noexcept;

// Fails with "not supported", and a line that names the function.
[[noreturn]] void refuse_function(const char* name);

}  // namespace wavecc::core
