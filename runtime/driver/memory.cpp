// The driver API: allocating memory, and asking about it.
#include <algorithm>
#include <optional>

#include "runtime/core/allocation.h"
#include "runtime/core/memory_pool.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

// Unlike the runtime API, this one refuses to allocate nothing.
template <typename Allocate>
CUresult allocate(CUdeviceptr* address, size_t size, const Allocate& allocate_memory) {
  return answer(address, [&] {
    require(size != 0);
    return address_of(allocate_memory());
  });
}

template <typename Value>
void store(void* place, Value value) {
  deref(static_cast<Value*>(place)) = value;
}

// Memory that the runtime does not know is described by an empty allocation.
void describe(const Allocation& allocation, void* pointer, CUpointer_attribute attribute, void* value) {
  const bool is_known = allocation.size != 0;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store<const void*>(value, allocation.owner);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: {
      const bool is_device = allocation.is_on_device() || allocation.is_managed();
      return store<unsigned>(value, is_known * (is_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST));
    }
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return store<void*>(value, is_known ? allocation.device_address(pointer) : nullptr);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return store<void*>(value, is_known && allocation.is_on_device() ? nullptr : pointer);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return store<uint64_t>(value, allocation.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return store<unsigned>(value, allocation.is_managed());
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store<int>(value, is_known ? allocation.device : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return store<void*>(value, allocation.start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return store<size_t>(value, allocation.size);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:  // A copy that is not called asynchronous always waits.
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return store<unsigned>(value, is_known);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return store<unsigned>(value, allocation.kind == MemoryKind::Device && allocation.owner != nullptr);
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
      return store<unsigned>(value, 0);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return store<void*>(value, allocation.pool);
  }
  fail(cudaErrorNotSupported);
}

Allocation allocation_at(CUdeviceptr address, cudaError_t if_unknown = cudaErrorInvalidValue) {
  const std::optional<Allocation> allocation = runtime().memory().find(pointer_at(address));
  require(allocation.has_value(), if_unknown);
  return *allocation;
}

cudaMemLocation location_of(CUmemLocation location) { return {as<cudaMemLocationType>(location.type), location.id}; }

}  // namespace

CUresult cuMemGetInfo_v2(size_t* available, size_t* total) { return call(report_memory, available, total); }

CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t size) {
  return allocate(address, size, [&] { return allocate_device_memory(size); });
}

CUresult cuMemAllocPitch_v2(CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned element_bytes) {
  return allocate(address, std::min(width, height), [&] {
    require(element_bytes == 4 || element_bytes == 8 || element_bytes == 16);
    return allocate_rows(width, height, deref(pitch));
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  return allocate(address, size, [&] { return allocate_managed_memory(size, flags); });
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  return call([&] {
    if (address != 0) free_device_memory(pointer_at(address));
  });
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  return call([&] {
    const Allocation allocation = allocation_at(address, cudaErrorSymbolNotFound);
    store_if_wanted(base, address_of(allocation.start));
    store_if_wanted(size, allocation.size);
  });
}

CUresult cuMemAllocHost_v2(void** pointer, size_t size) { return cuMemHostAlloc(pointer, size, 0); }

CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  return answer(pointer, allocate_pinned_memory, size, flags);
}

CUresult cuMemFreeHost(void* pointer) { return call(free_pinned_memory, pointer); }

CUresult cuMemHostRegister_v2(void* pointer, size_t size, unsigned flags) {
  return call(register_host_memory, pointer, size, flags);
}

CUresult cuMemHostUnregister(void* pointer) { return call(unregister_host_memory, pointer); }

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr* address, void* host_pointer, unsigned flags) {
  return answer(address, [&] { return address_of(device_address_of(host_pointer, flags)); });
}

CUresult cuMemHostGetFlags(unsigned* flags, void* pointer) {
  return answer(flags, [&] { return find_host_allocation(pointer).flags; });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return call([&] {
    const Allocation allocation = allocation_at(address);
    require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || !allocation.is_on_device());
    describe(allocation, pointer_at(address), attribute, value);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
  return call([&] {
    require(attributes != nullptr && values != nullptr);
    const Allocation allocation = runtime().memory().find(pointer_at(address)).value_or(Allocation());
    for (unsigned index = 0; index < count; ++index)
      describe(allocation, pointer_at(address), attributes[index], values[index]);
  });
}

CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return call([&] {
    allocation_at(address);
    require(value != nullptr && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
  });
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device) {
  return call(advise, pointer_at(address), size, as<cudaMemoryAdvise>(advice), device);
}

CUresult cuMemAdvise_v2(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation location) {
  return call(advise_at, pointer_at(address), size, as<cudaMemoryAdvise>(advice), location_of(location));
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice device, CUstream stream) {
  return call(prefetch_managed, pointer_at(address), size, device, stream);
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t size, CUmemLocation location, unsigned flags,
                               CUstream stream) {
  return call(prefetch_to, pointer_at(address), size, location_of(location), flags, stream);
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size, unsigned flags) {
  return call(attach_to_stream, stream, pointer_at(address), size, flags);
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t size, CUstream stream) {
  return answer(address, [&] { return address_of(allocate_in_stream(size, stream)); });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t size, CUmemoryPool pool, CUstream stream) {
  return answer(address, [&] { return address_of(allocate_from_pool(size, pool, stream)); });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return call(free_in_stream, pointer_at(address), stream);
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device) { return answer(pool, default_pool, device); }

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device) { return answer(pool, current_pool, device); }

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) { return call(set_current_pool, device, pool); }

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return call(create_pool, pool, as<const cudaMemPoolProps*>(properties));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) { return call(destroy_pool, pool); }

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return call(set_pool_attribute, pool, as<cudaMemPoolAttr>(attribute), value);
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return call(get_pool_attribute, pool, as<cudaMemPoolAttr>(attribute), value);
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* accesses, size_t count) {
  return call(set_pool_access, pool, as<const cudaMemAccessDesc*>(accesses), count);
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags* access, CUmemoryPool pool, CUmemLocation* location) {
  return answer(access, [&] { return as<CUmemAccess_flags>(pool_access(pool, location_of(deref(location)))); });
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes_to_keep) { return call(trim_pool, pool, bytes_to_keep); }

CUresult cuDeviceGraphMemTrim(CUdevice device) { return call(trim_graph_memory, device); }

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void* value) {
  return call(get_graph_memory_attribute, device, as<cudaGraphMemAttributeType>(attribute), value);
}
