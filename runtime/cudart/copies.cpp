// The runtime API: copying and filling linear memory.
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"
#include "runtime/core/work.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

namespace {

Copy copy_2d(void* destination, size_t destination_pitch, const void* source, size_t source_pitch, size_t width,
             size_t height, cudaMemcpyKind kind) {
  require(width <= destination_pitch && width <= source_pitch,
          height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
  return make_copy(place_at(destination, destination_pitch), place_at(source, source_pitch), {width, height, 1}, kind);
}

Copy copy_between(const cudaMemcpy3DPeerParms& copy) {
  runtime().gpu(copy.dstDevice);
  runtime().gpu(copy.srcDevice);
  return make_copy({copy.srcArray, copy.srcPos, copy.srcPtr, copy.dstArray, copy.dstPos, copy.dstPtr, copy.extent,
                    cudaMemcpyDeviceToDevice});
}

cudaMemcpy3DPeerParms one_row(void* destination, int destination_device, const void* source, int source_device,
                              size_t size) {
  return {nullptr,
          {},
          {const_cast<void*>(source), size, size, 1},
          source_device,
          nullptr,
          {},
          {destination, size, size, 1},
          destination_device,
          {size, 1, 1}};
}

Fill fill_3d(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return make_fill(place_at(pointer.ptr, pointer.pitch, pointer.pitch * pointer.ysize), extent, value);
}

}  // namespace

cudaError_t cudaMemcpy(void* dst, const void* src, size_t size, cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(make_copy(dst, src, size, kind)); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, make_copy(dst, src, size, kind)); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
  return call([&] {
    const Copy copy = copy_between(deref(parameters));
    for (int device : {parameters->dstDevice, parameters->srcDevice})
      synchronize(*runtime().primary_context(device).legacy_stream());
    copy_and_wait(copy);
  });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters, cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, copy_between(deref(parameters))); });
}

cudaError_t cudaMemcpyPeer(void* dst, int dst_device, const void* src, int src_device, size_t size) {
  const cudaMemcpy3DPeerParms copy = one_row(dst, dst_device, src, src_device, size);
  return cudaMemcpy3DPeer(&copy);
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dst_device, const void* src, int src_device, size_t size,
                                cudaStream_t stream) {
  const cudaMemcpy3DPeerParms copy = one_row(dst, dst_device, src, src_device, size);
  return cudaMemcpy3DPeerAsync(&copy, stream);
}

cudaError_t cudaMemcpy2D(void* dst, size_t dst_pitch, const void* src, size_t src_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(copy_2d(dst, dst_pitch, src, src_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dst_pitch, const void* src, size_t src_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, copy_2d(dst, dst_pitch, src, src_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return call([&] { copy_and_wait(make_copy(deref(copy))); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, make_copy(deref(copy))); });
}

cudaError_t cudaMemset(void* pointer, int value, size_t size) { return cudaMemset2D(pointer, size, value, size, 1); }

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t size, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, size, value, size, 1, stream);
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset3D({pointer, pitch, width, height}, value, {width, height, 1});
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return cudaMemset3DAsync({pointer, pitch, width, height}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return call([&] { fill_in_default_stream(fill_3d(pointer, value, extent)); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent, cudaStream_t stream) {
  return call([&] { submit(*find_stream(stream), fill_3d(pointer, value, extent)); });
}
