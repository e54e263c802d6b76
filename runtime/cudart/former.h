// Earlier forms of the runtime API's functions, which libcudart.so.12 exports but no header declares.
#pragma once

#include "cuda_runtime_api.h"

namespace wavecc::cudart::former {

cudaError_t get_device_properties(void* properties, int device);
cudaError_t get_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id);

}  // namespace wavecc::cudart::former
