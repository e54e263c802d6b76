// provides: __wavecc_level_stride __wavecc_services __wavecc_services_alerts __wavecc_services_block
// provides: __wavecc_standard_error __wavecc_standard_output __wavecc_steps_per_level __wavecc_texture
// provides: __wavecc_wide_locks
// What the runtime offers to kernels. Only this part reads device_abi.h, so that its types are declared once.
#include "../device_abi.h"

extern "C" {
__device__ inline __wavecc_services_block* __wavecc_services;
}

constexpr unsigned __wavecc_standard_output = WAVECC_MESSAGE_STDOUT, __wavecc_standard_error = WAVECC_MESSAGE_STDERR;
constexpr int __wavecc_level_stride = WAVECC_TEXTURE_LEVEL_STRIDE, __wavecc_steps_per_level = WAVECC_STEPS_PER_LEVEL;
constexpr unsigned __wavecc_wide_locks = WAVECC_WIDE_LOCKS;
