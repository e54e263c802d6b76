// The runtime API: allocation in stream order.
#include "runtime/core/memory_pool.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return allocate(pointer, allocate_in_stream, size, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return allocate(pointer, allocate_from_pool, size, pool, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) { return call(free_in_stream, pointer, stream); }

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) { return answer(pool, default_pool, device); }

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return answer(pool, current_pool, device); }

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) { return call(set_current_pool, device, pool); }

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call(create_pool, pool, properties);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) { return call(destroy_pool, pool); }

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call(set_pool_attribute, pool, attribute, value);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call(get_pool_attribute, pool, attribute, value);
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return call(set_pool_access, pool, accesses, count);
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* access, cudaMemPool_t pool, cudaMemLocation* location) {
  return answer(access, [&] { return pool_access(pool, deref(location)); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) { return call(trim_pool, pool, bytes_to_keep); }

cudaError_t cudaDeviceGraphMemTrim(int device) { return call(trim_graph_memory, device); }

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return call(get_graph_memory_attribute, device, attribute, value);
}
