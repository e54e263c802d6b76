// The driver API is a second face of the runtime API, whose error codes have the same numbers.
#pragma once

#include <utility>

#include "cuda.h"
#include "runtime/core/runtime.h"

namespace wavecc::core {

// The runtime API's result as the driver API's. Unlike that API, this one leaves cudaGetLastError alone.
template <typename Body>
CUresult forward(const Body& body) noexcept {
  if (runtime_if_started() == nullptr) return CUDA_ERROR_NOT_INITIALIZED;
  const cudaError_t earlier = last_error();
  const cudaError_t error = body();
  last_error() = earlier;
  return error == cudaErrorInvalidPitchValue ? CUDA_ERROR_INVALID_VALUE : static_cast<CUresult>(error);
}

template <typename Body>
CUresult driver_call(const Body& body) noexcept {
  return forward([&] { return call(body); });
}

inline void* pointer_at(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace wavecc::core
