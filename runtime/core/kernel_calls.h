// Launching kernels and asking about them. A kernel's handle is its host stub, or its Function.
#pragma once

#include <cstddef>
#include <functional>

#include "runtime/core/kernel_launch.h"

namespace wavecc::core {

void launch(const void* kernel, const LaunchShape& shape, cudaStream_t stream, void** arguments, void** extra);
LaunchShape with_attributes(LaunchShape shape, const cudaLaunchAttribute* attributes, unsigned count);

void report_parameter(const void* kernel, size_t index, size_t* offset, size_t* size);
cudaFuncAttributes attributes_of(const void* kernel, Context& context);
void set_attribute(const void* kernel, Context& context, cudaFuncAttribute attribute, int value);
// Shared memory and the cache are separate on AMD GPUs, and banks are four bytes wide. CUDA defines the calls that
// configure them as having no effect on such a device, so they only check their kernel.
void check_kernel(const void* kernel);

int occupancy_of(const void* kernel, int block_size, size_t shared_bytes);
size_t shared_bytes_available(const void* kernel, int blocks, int block_size);
// Of the sizes that keep most threads resident, the largest. A limit of zero is none.
void choose_block_size(int* min_grid_size, int* block_size, const void* kernel,
                       const std::function<size_t(int)>& shared_bytes_for, int block_size_limit);

}  // namespace wavecc::core
