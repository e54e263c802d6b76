// Device memory that other processes of the same user can reach, by CUDA's IPC handles.
#pragma once

#include "cuda_runtime_api.h"

namespace wavecc::core {

// Of the whole allocation that holds this byte.
cudaIpcMemHandle_t export_memory(const void* pointer);
// A handle that is open already gives the same address, and must be closed once more.
void* import_memory(const cudaIpcMemHandle_t& handle, unsigned flags);
void close_imported_memory(void* pointer);

}  // namespace wavecc::core
