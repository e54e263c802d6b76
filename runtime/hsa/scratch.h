// How ROCr provides scratch memory (GpuAgent::AcquireQueueMainScratch), and the stack that suits that.
#pragma once

#include <cstdint>

#include "runtime/hsa/launch.h"

namespace wavecc::hsa {

// The most that ROCr grants a thread, which on GFX11 is a little less than the hardware could address.
uint32_t max_scratch_bytes(const isa::Target& target);

// The stack of a launch whose program has not raised the limit: kFullStackBytes, unless a smaller one spares ROCr from
// lending the scratch memory anew for each launch, and still holds what NVIDIA's 1 KiB would.
uint32_t default_stack_bytes(const Kernel& kernel, const Device& device);

// Whether there is scratch memory for all the launch's waves at once. Otherwise ROCr runs fewer at a time.
bool has_scratch_for_whole_grid(const Launch& launch, const Device& device);

}  // namespace wavecc::hsa
