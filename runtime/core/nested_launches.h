// Launches from kernels. CUDA 12 gives a kernel no way to wait for its children, and no promise that they start before
// it ends. So a grid only writes them down (wavecc/launch_queue.h), and its stream's thread makes them afterwards.
#pragma once

#include "runtime/core/kernel_launch.h"

namespace wavecc::core {

// The stream goes on once the grid and all its descendants have ended.
void launch_with_descendants(Stream& stream, KernelLaunch parent);

}  // namespace wavecc::core
