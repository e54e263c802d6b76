// The frame round every function of the runtime API, which turns the core's exceptions into error codes.
#pragma once

#include "cuda_runtime_api.h"
#include "runtime/core/call.h"

namespace wavecc::cudart {

// What cudaGetLastError reports to this thread.
inline cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

template <typename Function, typename... Arguments>
cudaError_t call(const Function& function, Arguments&&... arguments) noexcept {
  try {
    core::require_own_process();
    function(arguments...);
    return cudaSuccess;
  } catch (...) {
    return last_error() = core::current_error();
  }
}

// Stores what the function returns.
template <typename Result, typename Function, typename... Arguments>
cudaError_t answer(Result* result, const Function& function, Arguments&&... arguments) noexcept {
  return call([&] {
    Result& place = core::deref(result);
    place = function(arguments...);
  });
}

// The same, but a failure stores null.
template <typename Function, typename... Arguments>
cudaError_t allocate(void** pointer, const Function& function, Arguments&&... arguments) noexcept {
  core::store_if_wanted<void*>(pointer, nullptr);
  return answer(pointer, function, arguments...);
}

// For a question whose answer may be "not ready", which is no error to record.
template <typename Function, typename... Arguments>
cudaError_t query(const Function& is_ready, Arguments&&... arguments) noexcept {
  bool is_done = false;
  const cudaError_t error = answer(&is_done, is_ready, arguments...);
  return error == cudaSuccess && !is_done ? cudaErrorNotReady : error;
}

}  // namespace wavecc::cudart
