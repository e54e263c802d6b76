// The driver API: memory.
#include <optional>

#include "runtime/core/array.h"
#include "runtime/core/work.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;

namespace {

// Unlike the runtime API, this one refuses to allocate nothing.
template <typename Allocate>
CUresult allocate(CUdeviceptr* address, size_t size, const Allocate& allocate_into) {
  return driver_call([&] {
    require(address != nullptr && size != 0);
    void* pointer = nullptr;
    require_success(allocate_into(&pointer));
    *address = address_of(pointer);
  });
}

Copy copy_2d(const CUDA_MEMCPY2D& copy) {
  const cudaExtent extent = {copy.WidthInBytes, copy.Height, 1};
  const auto place = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, cudaPos at,
                         size_t pitch) {
    if (type == CU_MEMORYTYPE_ARRAY) return Arrays::get(array)->place_of(at, extent);
    return place_at(pointer_at((type == CU_MEMORYTYPE_HOST ? address_of(host) : device) + at.y * pitch + at.x), pitch);
  };
  return make_copy(place(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray,
                         {copy.dstXInBytes, copy.dstY, 0}, copy.dstPitch),
                   place(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray,
                         {copy.srcXInBytes, copy.srcY, 0}, copy.srcPitch),
                   extent, cudaMemcpyDefault);
}

template <typename Element>
Fill fill_of(CUdeviceptr address, Element value, size_t count) {
  require(count <= SIZE_MAX / sizeof value);
  return make_fill(place_at(pointer_at(address)), {count * sizeof value, 1, 1}, value, sizeof value);
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return allocate(address, size, [&](void** pointer) { return cudaMalloc(pointer, size); });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned /*element_bytes*/) {
  return allocate(address, width * height,
                  [&](void** pointer) { return cudaMallocPitch(pointer, pitch, width, height); });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  return allocate(address, size, [&](void** pointer) { return cudaMallocManaged(pointer, size, flags); });
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t size, CUstream stream) {
  return allocate(address, size, [&](void** pointer) { return cudaMallocAsync(pointer, size, stream); });
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  return driver_call([&] {
    const std::optional<Allocation> allocation = runtime().memory().find(pointer_at(address));
    require(allocation.has_value(), cudaErrorSymbolNotFound);
    store_if_wanted(base, address_of(allocation->start));
    store_if_wanted(size, allocation->size);
  });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* host_pointer, unsigned flags) {
  return driver_call([&] {
    void* pointer = nullptr;
    require_success(cudaHostGetDevicePointer(&pointer, host_pointer, flags));
    deref(address) = address_of(pointer);
  });
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  return driver_call([&] { copy_and_wait(copy_2d(deref(copy))); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return driver_call([&] { copy_in_stream(stream, copy_2d(deref(copy))); });
}

CUresult cuMemGetInfo(size_t* available, size_t* total) {
  return forward([&] { return cudaMemGetInfo(available, total); });
}

CUresult cuMemFree(CUdeviceptr address) {
  return forward([&] { return cudaFree(pointer_at(address)); });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return forward([&] { return cudaFreeAsync(pointer_at(address), stream); });
}

CUresult cuMemAllocHost(void** pointer, size_t size) {
  return forward([&] { return cudaMallocHost(pointer, size); });
}

CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  return forward([&] { return cudaHostAlloc(pointer, size, flags); });
}

CUresult cuMemFreeHost(void* pointer) {
  return forward([&] { return cudaFreeHost(pointer); });
}

CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags) {
  return forward([&] { return cudaHostRegister(pointer, size, flags); });
}

CUresult cuMemHostUnregister(void* pointer) {
  return forward([&] { return cudaHostUnregister(pointer); });
}

CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size) {
  return forward([&] { return cudaMemcpy(pointer_at(dst), pointer_at(src), size, cudaMemcpyDefault); });
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream) {
  return forward([&] { return cudaMemcpyAsync(pointer_at(dst), pointer_at(src), size, cudaMemcpyDefault, stream); });
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void* src, size_t size) {
  return forward([&] { return cudaMemcpy(pointer_at(dst), src, size, cudaMemcpyHostToDevice); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void* src, size_t size, CUstream stream) {
  return forward([&] { return cudaMemcpyAsync(pointer_at(dst), src, size, cudaMemcpyHostToDevice, stream); });
}

CUresult cuMemcpyDtoH(void* dst, CUdeviceptr src, size_t size) {
  return forward([&] { return cudaMemcpy(dst, pointer_at(src), size, cudaMemcpyDeviceToHost); });
}

CUresult cuMemcpyDtoHAsync(void* dst, CUdeviceptr src, size_t size, CUstream stream) {
  return forward([&] { return cudaMemcpyAsync(dst, pointer_at(src), size, cudaMemcpyDeviceToHost, stream); });
}

CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t size) {
  return forward([&] { return cudaMemcpy(pointer_at(dst), pointer_at(src), size, cudaMemcpyDeviceToDevice); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream) {
  return forward(
      [&] { return cudaMemcpyAsync(pointer_at(dst), pointer_at(src), size, cudaMemcpyDeviceToDevice, stream); });
}

CUresult cuMemsetD8(CUdeviceptr address, unsigned char value, size_t count) {
  return driver_call([&] { fill_in_default_stream(fill_of(address, value, count)); });
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t count, CUstream stream) {
  return driver_call([&] { submit(*find_stream(stream), fill_of(address, value, count)); });
}

CUresult cuMemsetD16(CUdeviceptr address, unsigned short value, size_t count) {
  return driver_call([&] { fill_in_default_stream(fill_of(address, value, count)); });
}

CUresult cuMemsetD16Async(CUdeviceptr address, unsigned short value, size_t count, CUstream stream) {
  return driver_call([&] { submit(*find_stream(stream), fill_of(address, value, count)); });
}

CUresult cuMemsetD32(CUdeviceptr address, unsigned value, size_t count) {
  return driver_call([&] { fill_in_default_stream(fill_of(address, value, count)); });
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t count, CUstream stream) {
  return driver_call([&] { submit(*find_stream(stream), fill_of(address, value, count)); });
}
