// provides: __wavecc_services __wavecc_services_alerts __wavecc_services_block __wavecc_standard_error
// provides: __wavecc_standard_output __wavecc_texture
// What the runtime offers to kernels. Only this part reads device_abi.h, so that its types are declared once.
#include "../device_abi.h"

extern "C" {
__device__ inline __wavecc_services_block* __wavecc_services;
}

constexpr unsigned __wavecc_standard_output = WAVECC_MESSAGE_STDOUT, __wavecc_standard_error = WAVECC_MESSAGE_STDERR;
