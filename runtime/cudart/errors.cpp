// The runtime API: errors, versions and profiling.
#include <utility>

#include "cuda_profiler_api.h"
#include "runtime/core/error_text.h"
#include "runtime/core/thread_state.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).text; }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return call([&] { deref(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

// No profiler can attach, and without one these only start the runtime.
cudaError_t cudaProfilerStart() { return call(current_context); }
cudaError_t cudaProfilerStop() { return call(current_context); }
