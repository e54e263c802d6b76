// The driver API's descriptions of copies, which its graphs use too.
#pragma once

#include "cuda.h"
#include "runtime/core/transfer.h"

namespace wavecc::driver_api {

core::Copy copy_for(const CUDA_MEMCPY3D* box);

}  // namespace wavecc::driver_api
