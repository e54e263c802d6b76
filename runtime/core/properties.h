// What a device says about itself. It poses as compute capability 8.0, with a compute unit for each multiprocessor, and
// claims only the features that wavecc has.
#pragma once

#include "cuda_runtime_api.h"

namespace wavecc::core {

cudaDeviceProp properties_of(int device);
int device_attribute(cudaDeviceAttr attribute, int device);

void write_bus_id(char* text, int length, int device);
// The domain and the function may be left out.
int device_with_bus_id(const char* text);

}  // namespace wavecc::core
