// How the numerical libraries fail. Code throws, and the frame round each function of an API returns the status.
#pragma once

#include <cstdio>
#include <new>

#include "driver_types.h"

namespace wavecc::numerics {

// A call of the runtime that went wrong.
struct RuntimeFailure {
  cudaError_t error;
};

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw RuntimeFailure{error};
}

template <typename Status>
struct Refusal {
  Status status;
};

template <typename Status>
void refuse_unless(bool condition, Status status) {
  if (!condition) throw Refusal<Status>{status};
}

// For what NVIDIA's library does and ours does not. Many programs ignore statuses, so it is also said aloud.
template <typename Status>
[[noreturn]] void refuse_unimplemented(const char* what, Status status) {
  std::fprintf(stderr, "wavecc: %s is not implemented\n", what);
  throw Refusal<Status>{status};
}

// What a library calls the failures that all of them have. Success is zero in all.
template <typename Status>
struct Statuses {
  Status out_of_memory;
  Status no_code;
  Status failed;
};

template <typename Status, typename Body>
Status status_of(const Statuses<Status>& statuses, const Body& body) noexcept {
  try {
    body();
    return Status();
  } catch (const Refusal<Status>& refusal) {
    return refusal.status;
  } catch (const RuntimeFailure& failure) {
    if (failure.error == cudaErrorMemoryAllocation) return statuses.out_of_memory;
    return failure.error == cudaErrorNoKernelImageForDevice ? statuses.no_code : statuses.failed;
  } catch (const std::bad_alloc&) {
    return statuses.out_of_memory;
  }
}

}  // namespace wavecc::numerics
