// The driver API: virtual memory.
#include <span>

#include "runtime/core/ipc_memory.h"
#include "runtime/core/virtual_memory.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

std::byte* bytes_at(CUdeviceptr address) { return static_cast<std::byte*>(pointer_at(address)); }

int device_in(const CUmemLocation& location) {
  require(location.type != CU_MEM_LOCATION_TYPE_INVALID);
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE, cudaErrorNotSupported);
  return runtime().gpu(location.id).ordinal();
}

// Compression and the like are hints, which are not taken.
int device_for(const CUmemAllocationProp* properties) {
  require(deref(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
  require_known_handle_type(as<cudaMemAllocationHandleType>(properties->requestedHandleTypes));
  return device_in(properties->location);
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags /*option*/) {
  return answer(granularity, [&] {
    virtual_memory();
    device_for(properties);
    return VirtualMemory::kGranularity;
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size, const CUmemAllocationProp* properties,
                     unsigned long long flags) {
  return answer(handle, [&] {
    require(flags == 0);
    const int device = device_for(properties);
    return virtual_memory().create(device, size, as<cudaMemAllocationHandleType>(properties->requestedHandleTypes));
  });
}

CUresult cuMemExportToShareableHandle(void* shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  return answer(static_cast<int*>(shareable), [&] {
    require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && flags == 0);
    return virtual_memory().export_descriptor(handle);
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* shareable,
                                        CUmemAllocationHandleType type) {
  return answer(handle, [&] {
    return virtual_memory().import_descriptor(descriptor_in(shareable, as<cudaMemAllocationHandleType>(type)));
  });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  return answer(handle, [&] { return virtual_memory().retain(static_cast<std::byte*>(address)); });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle) {
  return call([&] {
    deref(properties) = {};
    properties->type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties->requestedHandleTypes = as<CUmemAllocationHandleType>(virtual_memory().shareable_as(handle));
    properties->location = {CU_MEM_LOCATION_TYPE_DEVICE, virtual_memory().device_of(handle)};
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return call([&] { virtual_memory().release(handle); });
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t size, size_t alignment, CUdeviceptr wanted,
                             unsigned long long flags) {
  return answer(address, [&] {
    require(flags == 0);
    return address_of(virtual_memory().reserve(size, alignment, wanted));
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size) {
  return call([&] { virtual_memory().free(bytes_at(address), size); });
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return call([&] {
    require(flags == 0);
    require(offset == 0, cudaErrorNotSupported);
    virtual_memory().map(bytes_at(address), size, handle);
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size) {
  return call([&] { virtual_memory().unmap(bytes_at(address), size); });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc* accesses, size_t count) {
  return call([&] {
    for (const CUmemAccessDesc& access : std::span(&deref(accesses), count))
      virtual_memory().set_access(bytes_at(address), size, device_in(access.location),
                                  as<cudaMemAccessFlags>(access.flags));
  });
}

CUresult cuMemGetAccess(unsigned long long* access, const CUmemLocation* location, CUdeviceptr address) {
  return answer(access, [&] { return virtual_memory().access_of(bytes_at(address), device_in(deref(location))); });
}
