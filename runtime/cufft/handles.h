// What cuFFT's functions share. A handle is a number in a table.
#pragma once

#include <memory>
#include <vector>

#include "runtime/cufft/spread_plan.h"
#include "runtime/numerics/failure.h"

namespace wavecc::fft {

// Once it is made, it has a `plan`, or a `spread` one if it was given devices.
struct Handle {
  cudaStream_t stream = nullptr;
  cufftType type = CUFFT_C2C;
  std::unique_ptr<Plan> plan;
  Callbacks callbacks;
  std::vector<int> devices;
  std::unique_ptr<SpreadPlan> spread;

  bool is_made() const { return plan || spread; }
};

cufftHandle add_handle(Handle handle);
Handle& find_handle(cufftHandle number);
void remove_handle(cufftHandle number);

// A real transform has only one direction, whatever is asked for.
Direction direction_of(Domain domain, int asked);

template <typename Body>
cufftResult call(const Body& body) {
  return numerics::status_of<cufftResult>({CUFFT_ALLOC_FAILED, CUFFT_SETUP_FAILED, CUFFT_EXEC_FAILED}, body);
}

}  // namespace wavecc::fft
