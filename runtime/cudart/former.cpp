#include "runtime/cudart/former.h"

#include <cstddef>
#include <cstring>

#include "runtime/core/properties.h"
#include "runtime/cudart/call.h"

namespace wavecc::cudart::former {

// CUDA 12 added its members behind those of CUDA 11.
cudaError_t get_device_properties(void* properties, int device) {
  return call([&] {
    core::require(properties != nullptr);
    const cudaDeviceProp all = core::properties_of(device);
    std::memcpy(properties, &all, offsetof(cudaDeviceProp, hostRegisterSupported));
  });
}

cudaError_t get_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id) {
  return cudaStreamGetCaptureInfo_v2(stream, status, id);
}

}  // namespace wavecc::cudart::former
