// Device memory that the numerical libraries own.
#pragma once

#include <algorithm>
#include <memory>

#include "cuda_runtime_api.h"
#include "runtime/numerics/failure.h"

namespace wavecc::numerics {

struct FreeOnDevice {
  void operator()(void* memory) const { cudaFree(memory); }
};

// For what outlives a call.
using DeviceMemory = std::unique_ptr<void, FreeOnDevice>;

inline DeviceMemory allocate(size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, std::max<size_t>(bytes, 1)));
  return DeviceMemory(memory);
}

// For one call. It comes and goes in the stream's order, so it neither waits nor breaks a capture.
template <typename T>
class Scratch {
 public:
  Scratch(size_t count, cudaStream_t stream) : stream_(stream) {
    check(cudaMallocAsync(&memory_, std::max<size_t>(count, 1) * sizeof(T), stream));
  }
  ~Scratch() { cudaFreeAsync(memory_, stream_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  T* get() const { return static_cast<T*>(memory_); }

 private:
  void* memory_ = nullptr;
  cudaStream_t stream_;
};

// Waits for the stream.
inline void copy_and_wait(void* destination, const void* source, size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
}

template <typename T>
T fetch(const T* on_device, cudaStream_t stream) {
  T value = {};
  copy_and_wait(&value, on_device, sizeof(T), stream);
  return value;
}

}  // namespace wavecc::numerics
