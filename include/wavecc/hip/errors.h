/* The names of HIP's errors. Their numbers are CUDA's. Part of hip/hip_runtime_api.h. */
#pragma once

static __inline__ const char* hipGetErrorName(hipError_t error) {
  switch ((int)error) {
#define __WAVECC_HIP_ERROR(name) \
  case name:                     \
    return #name;
#include "errors.def"
#undef __WAVECC_HIP_ERROR
    default:
      return "hipErrorUnknown";
  }
}

__WAVECC_HIP_CALL hipDrvGetErrorName(hipError_t error, const char** name) {
  if (!name) return hipErrorInvalidValue;
  *name = hipGetErrorName(error);
  return hipSuccess;
}

__WAVECC_HIP_CALL hipDrvGetErrorString(hipError_t error, const char** text) {
  if (!text) return hipErrorInvalidValue;
  *text = hipGetErrorString(error);
  return hipSuccess;
}
