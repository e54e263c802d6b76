// Allocation in stream order. All of a GPU's pools draw on its one allocator, and differ only in what they count.
// Memory is ready as soon as it is allocated, and is reused once its stream has passed the free.
#pragma once

#include <cstddef>
#include <optional>

#include "cuda_runtime_api.h"
#include "runtime/core/address_space.h"

namespace wavecc::core {

cudaMemPool_t default_pool(int device);
cudaMemPool_t current_pool(int device);
void set_current_pool(int device, cudaMemPool_t pool);
void create_pool(cudaMemPool_t* pool, const cudaMemPoolProps* properties);
void destroy_pool(cudaMemPool_t pool);
void set_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
void get_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
void set_pool_access(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count);
cudaMemAccessFlags pool_access(cudaMemPool_t pool, const cudaMemLocation& location);
void trim_pool(cudaMemPool_t pool, size_t bytes_to_keep);

// Nothing can be allocated from an imported pool. It only takes in what the other process exports from it.
int export_pool(cudaMemPool_t pool, cudaMemAllocationHandleType type, unsigned long long flags);
void import_pool(cudaMemPool_t* pool, void* handle, cudaMemAllocationHandleType type, unsigned long long flags);
void* import_into_pool(cudaMemPool_t pool, const cudaMemPoolPtrExportData& data);

void* allocate_from_pool(size_t size, cudaMemPool_t pool, cudaStream_t stream);
// From the current pool of the stream's GPU.
void* allocate_in_stream(size_t size, cudaStream_t stream);
void free_in_stream(void* pointer, cudaStream_t stream);

// Graphs have a pool of their own on each GPU.
Allocation allocate_for_graph(int device, size_t size);
// Even while it is freed, since the next launch of its graph allocates it again.
std::optional<Allocation> find_graph_allocation(void* start);
void get_graph_memory_attribute(int device, cudaGraphMemAttributeType attribute, void* value);
void trim_graph_memory(int device);

}  // namespace wavecc::core
