// The runtime API: arrays, and copies to and from them.
#include "runtime/core/array.h"
#include "runtime/core/work.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

namespace {

Place place_in(cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height) {
  return Arrays::get(array)->place_of({x, y, 0}, {width, height, 1});
}

// The old linear copies run on from one row into the next.
std::byte* range_in(cudaArray_const_t handle, size_t x, size_t y) { return place_in(handle, x, y, 1, 1).start; }

Copy copy_to_array(cudaArray_t array, size_t x, size_t y, const void* source, size_t pitch, size_t width, size_t height,
                   cudaMemcpyKind kind) {
  return make_copy(place_in(array, x, y, width, height), place_at(source, pitch), {width, height, 1}, kind);
}

Copy copy_from_array(void* destination, size_t pitch, cudaArray_const_t array, size_t x, size_t y, size_t width,
                     size_t height, cudaMemcpyKind kind) {
  return make_copy(place_at(destination, pitch), place_in(array, x, y, width, height), {width, height, 1}, kind);
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* handle, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return call([&] {
    require(handle != nullptr);
    Arrays::add(handle, create_array(deref(format), extent, flags));
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) { return array == nullptr ? cudaSuccess : call(destroy_array, array); }

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* handle, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
  return call([&] {
    require(handle != nullptr);
    Mipmaps::add(handle, create_mipmap(deref(format), extent, flags, levels));
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
  return answer(array, level_of, mipmap, level);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return mipmap == nullptr ? cudaSuccess : call(destroy_mipmap, mipmap);
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
  return call([&] {
    const std::shared_ptr<Array> array = Arrays::get(handle);
    store_if_wanted(format, array->format);
    store_if_wanted(extent, array->extent);
    store_if_wanted(flags, array->flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return call([&] { deref(format) = Arrays::get(array)->format; });
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void* src, size_t size, cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(make_copy(range_in(dst, x, y), src, size, kind)); });
}

cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(make_copy(dst, range_in(src, x, y), size, kind)); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void* src, size_t src_pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(copy_to_array(dst, x, y, src, src_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void* src, size_t src_pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, copy_to_array(dst, x, y, src, src_pitch, width, height, kind)); });
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dst_pitch, cudaArray_const_t src, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(copy_from_array(dst, dst_pitch, src, x, y, width, height, kind)); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dst_pitch, cudaArray_const_t src, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, copy_from_array(dst, dst_pitch, src, x, y, width, height, kind)); });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dst_x, size_t dst_y, cudaArray_const_t src, size_t src_x,
                                     size_t src_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return call([&] {
    copy_and_wait(make_copy(place_in(dst, dst_x, dst_y, width, height), place_in(src, src_x, src_y, width, height),
                            {width, height, 1}, kind));
  });
}
