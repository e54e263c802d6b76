// The names and descriptions of error codes, whose numbers both APIs share.
#pragma once

#include "cuda_runtime_api.h"

namespace wavecc::core {

struct ErrorText {
  cudaError_t error;
  const char* name;  // The runtime API's.
  const char* text;
};

const ErrorText& text_of(cudaError_t error);

}  // namespace wavecc::core
