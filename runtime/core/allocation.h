// Device, pinned, registered and managed memory, in the current context.
#pragma once

#include <cstddef>

#include "cuda_runtime_api.h"
#include "runtime/core/address_space.h"

namespace wavecc::core {

// These give null for no bytes.
void* allocate_device_memory(size_t size);
void* allocate_rows(size_t width, size_t rows, size_t& pitch);
void* allocate_managed_memory(size_t size, unsigned flags);
void* allocate_pinned_memory(size_t size, unsigned flags);
void register_host_memory(void* pointer, size_t size, unsigned flags);

// As in CUDA, these wait for the kernels that might still use the memory.
void free_device_memory(void* pointer);
void free_pinned_memory(void* pointer);
void unregister_host_memory(void* pointer);

// Throws unless the pointer is into pinned, registered or managed memory.
Allocation find_host_allocation(const void* pointer);
void* device_address_of(void* host_pointer, unsigned flags);
void report_memory(size_t* available, size_t* total);

// A device is a GPU's ordinal, or cudaCpuDeviceId.
void advise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device);
void advise_at(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location);
void prefetch_managed(const void* pointer, size_t size, int device, cudaStream_t stream);
void prefetch_to(const void* pointer, size_t size, cudaMemLocation location, unsigned flags, cudaStream_t stream);
void attach_to_stream(cudaStream_t stream, void* pointer, size_t size, unsigned flags);

}  // namespace wavecc::core
