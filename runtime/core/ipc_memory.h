// Device memory that other processes of the same user can reach, by CUDA's IPC handles or through a shareable pool.
#pragma once

#include "cuda_runtime_api.h"
#include "runtime/core/gpu.h"

namespace wavecc::core {

// Of the whole allocation that holds this byte.
cudaIpcMemHandle_t export_memory(const void* pointer);
// A handle that is open already gives the same address, and must be closed once more.
void* import_memory(const cudaIpcMemHandle_t& handle, unsigned flags);
void close_imported_memory(void* pointer);

// Of CUDA's shareable handles there are only file descriptors. An import is given one in a pointer's bits.
void require_known_handle_type(cudaMemAllocationHandleType type);
int descriptor_in(void* handle, cudaMemAllocationHandleType type);

// A pool's descriptor only says whose GPU it is on, since each allocation's data is enough to reach that.
int new_pool_descriptor(const Gpu& gpu);
Gpu& gpu_of_pool_descriptor(int descriptor);
cudaMemPoolPtrExportData export_pool_allocation(const void* pointer);
// The program frees it as it does its own.
void* import_pool_allocation(const Gpu& owner, const cudaMemPoolPtrExportData& data);

}  // namespace wavecc::core
