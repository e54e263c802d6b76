// The frame round every function of the driver API. Its results have the numbers of the runtime API's errors, and many
// of its enumerations and structures are the runtime API's under other names.
#pragma once

#include <type_traits>

#include "cuda.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::driver_api {

// The twin of an enumeration or a handle, or of a pointer to either or to a structure, in the other API.
template <typename Twin, typename Given>
Twin as(Given given) {
  if constexpr (std::is_enum_v<Given>) {
    return static_cast<Twin>(given);
  } else {
    return reinterpret_cast<Twin>(given);
  }
}

inline void* pointer_at(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

inline CUresult result_for(cudaError_t error) {
  const bool is_bad_argument = error == cudaErrorInvalidPitchValue || error == cudaErrorInvalidChannelDescriptor ||
                               error == cudaErrorInvalidFilterSetting || error == cudaErrorInvalidNormSetting;
  return is_bad_argument ? CUDA_ERROR_INVALID_VALUE : as<CUresult>(error);
}

// For the few functions that need no cuInit.
template <typename Function, typename... Arguments>
CUresult call_at_any_time(const Function& function, Arguments&&... arguments) noexcept {
  const core::InStyle style({.starts_primary_context = false, .default_stream = core::call_style().default_stream});
  try {
    core::require_own_process();
    function(arguments...);
    return CUDA_SUCCESS;
  } catch (...) {
    return result_for(core::current_error());
  }
}

template <typename Function, typename... Arguments>
CUresult call(const Function& function, Arguments&&... arguments) noexcept {
  return core::runtime_if_started() ? call_at_any_time(function, arguments...) : CUDA_ERROR_NOT_INITIALIZED;
}

// Stores what the function returns.
template <typename Result, typename Function, typename... Arguments>
CUresult answer(Result* result, const Function& function, Arguments&&... arguments) noexcept {
  return call([&] {
    Result& place = core::deref(result);
    place = function(arguments...);
  });
}

template <typename Function, typename... Arguments>
CUresult query(const Function& is_ready, Arguments&&... arguments) noexcept {
  bool is_done = false;
  const CUresult result = answer(&is_done, is_ready, arguments...);
  return result == CUDA_SUCCESS && !is_done ? CUDA_ERROR_NOT_READY : result;
}

}  // namespace wavecc::driver_api
