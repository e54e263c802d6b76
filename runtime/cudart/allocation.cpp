// The runtime API: device, pinned, registered and managed memory.
#include <optional>

#include "runtime/core/capture.h"
#include "runtime/core/runtime.h"
#include "runtime/core/work.h"

using namespace wavecc::core;

namespace {

// NVIDIA's, so that programs see the same pitches.
constexpr size_t kPitchUnit = 512;

void* allocate(MemoryKind kind, size_t size, unsigned flags = 0) {
  captures().forbid_on_this_thread();
  return runtime().allocate(current_context(), kind, size, flags).start;
}

// As in CUDA, freeing waits for the kernels that might still use the memory.
void release(void* pointer, std::initializer_list<MemoryKind> kinds, cudaError_t if_unknown = cudaErrorInvalidValue) {
  current_context();
  if (pointer == nullptr) return;
  captures().forbid_on_this_thread();
  const std::optional<Allocation> allocation = runtime().memory().take(pointer, kinds);
  require(allocation.has_value(), if_unknown);
  runtime().wait_until_idle();
  current_context().finish_waiting();
}

Allocation find_host_allocation(const void* pointer) {
  current_context();
  const std::optional<Allocation> allocation = runtime().memory().find(pointer);
  require(allocation && !allocation->is_on_device());
  return *allocation;
}

// Every GPU reaches managed memory coherently wherever it is, and only a prefetch moves it. So advice is only checked.
Allocation check_managed_range(const void* pointer, size_t size, int device) {
  if (device != cudaCpuDeviceId) runtime().context(device);
  const Allocation allocation = find_host_allocation(pointer);
  require(allocation.is_managed() && size <= allocation.size - allocation.offset_of(pointer));
  return allocation;
}

int device_at(cudaMemLocation location) {
  require(location.type != cudaMemLocationTypeInvalid);
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return call([&] {
    deref(pointer) = nullptr;
    *pointer = allocate(MemoryKind::Device, size);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return call([&] {
    deref(pitch) = (width + kPitchUnit - 1) / kPitchUnit * kPitchUnit;
    size_t size = 0;
    require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &size), cudaErrorMemoryAllocation);
    require_success(cudaMalloc(pointer, size));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return call([&] {
    deref(pointer) = {nullptr, 0, extent.width, extent.height};
    size_t rows = 0;
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    require_success(cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows));
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return call([&] {
    require(pointer != nullptr && (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost));
    *pointer = allocate(MemoryKind::Managed, size);
  });
}

cudaError_t cudaFree(void* pointer) {
  return call([&] { release(pointer, {MemoryKind::Device, MemoryKind::Managed}); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return call([&] {
    require(pointer != nullptr &&
            (flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) == 0);
    *pointer = allocate(MemoryKind::Pinned, size, flags | cudaHostAllocMapped);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) { return cudaHostAlloc(pointer, size, cudaHostAllocDefault); }

cudaError_t cudaFreeHost(void* pointer) {
  return call([&] { release(pointer, {MemoryKind::Pinned}); });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return call([&] {
    require(pointer != nullptr && size != 0 && flags < 2 * cudaHostRegisterReadOnly);
    require((flags & cudaHostRegisterIoMemory) == 0, cudaErrorNotSupported);
    runtime().pin(current_context().ordinal(), MemoryKind::Registered, pointer, size, flags | cudaHostRegisterMapped);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return call([&] {
    require(pointer != nullptr);
    release(pointer, {MemoryKind::Registered}, cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return call([&] {
    require(flags == 0);
    deref(device_pointer) = find_host_allocation(host_pointer).device_address(host_pointer);
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return call([&] { deref(flags) = find_host_allocation(pointer).flags; });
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

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return call([&] {
    Context& context = current_context();
    store_if_wanted(total, context.device().info().memory_bytes);
    store_if_wanted(available, context.gpu().available_bytes());
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return call([&] {
    check_managed_range(pointer, size, advice < cudaMemAdviseSetPreferredLocation ? cudaCpuDeviceId : device);
  });
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location) {
  return cudaMemAdvise(pointer, size, advice,
                       location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device, cudaStream_t stream) {
  return call([&] {
    const std::shared_ptr<Stream> found = find_stream(stream);
    const Allocation allocation = check_managed_range(pointer, size, device);
    prefetch(*found, allocation, {static_cast<const std::byte*>(pointer), size},
             device == cudaCpuDeviceId ? nullptr : &runtime().context(device).device());
  });
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size, cudaMemLocation location, unsigned flags,
                                    cudaStream_t stream) {
  return call([&] {
    require(flags == 0);
    require_success(cudaMemPrefetchAsync(pointer, size, device_at(location), stream));
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned flags) {
  return call([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle);
    find_stream(stream);
    check_managed_range(pointer, size, cudaCpuDeviceId);
  });
}
