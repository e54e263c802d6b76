#include <hip/hip_runtime_api.h>

int lanes_seen_from_c(void) {
  hipDeviceProp_t device;
  return hipGetDeviceProperties(&device, 0) == hipSuccess ? device.warpSize : -1;
}
