// The runtime API: device, pinned, registered and managed memory.
#include <optional>

#include "runtime/core/allocation.h"
#include "runtime/core/runtime.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaMalloc(void** pointer, size_t size) { return allocate(pointer, allocate_device_memory, size); }

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return allocate(pointer, [&] { return allocate_rows(width, height, deref(pitch)); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return call([&] {
    deref(pointer) = {nullptr, 0, extent.width, extent.height};
    size_t rows = 0;
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    pointer->ptr = allocate_rows(extent.width, rows, pointer->pitch);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return allocate(pointer, allocate_managed_memory, size, flags);
}

cudaError_t cudaFree(void* pointer) { return call(free_device_memory, pointer); }

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return allocate(pointer, allocate_pinned_memory, size, flags);
}

cudaError_t cudaMallocHost(void** pointer, size_t size) { return cudaHostAlloc(pointer, size, cudaHostAllocDefault); }
cudaError_t cudaFreeHost(void* pointer) { return call(free_pinned_memory, pointer); }

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return call(register_host_memory, pointer, size, flags);
}

cudaError_t cudaHostUnregister(void* pointer) { return call(unregister_host_memory, pointer); }

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return answer(device_pointer, device_address_of, host_pointer, flags);
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return answer(flags, [&] { return find_host_allocation(pointer).flags; });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call([&] {
    void* address = const_cast<void*>(pointer);
    const std::optional<Allocation> allocation = runtime().memory().find(pointer);
    if (!allocation) {
      deref(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    } else if (allocation->is_on_device()) {
      deref(attributes) = {cudaMemoryTypeDevice, allocation->device, address, nullptr};
    } else {
      deref(attributes) = {allocation->is_managed() ? cudaMemoryTypeManaged : cudaMemoryTypeHost, allocation->device,
                           allocation->device_address(pointer), address};
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) { return call(report_memory, available, total); }

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return call(advise, pointer, size, advice, device);
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location) {
  return call(advise_at, pointer, size, advice, location);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device, cudaStream_t stream) {
  return call(prefetch_managed, pointer, size, device, stream);
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size, cudaMemLocation location, unsigned flags,
                                    cudaStream_t stream) {
  return call(prefetch_to, pointer, size, location, flags, stream);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned flags) {
  return call(attach_to_stream, stream, pointer, size, flags);
}
