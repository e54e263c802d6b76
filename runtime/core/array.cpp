// The shape and the memory of an array, and of a mipmap.
#include "runtime/core/array.h"

#include <algorithm>
#include <bit>

#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

void release_memory(const Array& array) { runtime().memory().take(array.memory.start, {MemoryKind::Internal}); }

// An unused dimension stays 0.
size_t halved(size_t side) { return side <= 1 ? side : side / 2; }

}  // namespace

unsigned channel_count(const cudaChannelFormatDesc& format) {
  const unsigned count = format.y == 0 ? 1 : format.z == 0 ? 2 : 4;
  const bool is_integer = format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  require((is_integer || format.f == cudaChannelFormatKindFloat) &&
              (format.x == 16 || format.x == 32 || (format.x == 8 && is_integer)) &&
              format.y == (count > 1 ? format.x : 0) && format.z == (count > 2 ? format.x : 0) && format.w == format.z,
          cudaErrorInvalidChannelDescriptor);
  return count;
}

cudaExtent Array::box() const {
  return {extent.width * texel_bytes(), std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
}

Place Array::place_of(cudaPos position, cudaExtent size) const {
  const cudaExtent whole = box();
  const auto fits = [](size_t start, size_t length, size_t limit) {
    return length <= limit && start <= limit - length;
  };
  require(fits(position.x, size.width, whole.width) && fits(position.y, size.height, whole.height) &&
          fits(position.z, size.depth, whole.depth));
  const size_t slice_pitch = whole.width * whole.height;
  return place_at(memory.start + position.z * slice_pitch + position.y * whole.width + position.x, whole.width,
                  slice_pitch);
}

std::shared_ptr<Array> create_array(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
  require(flags < 2 * cudaArrayTextureGather);
  require(extent.width != 0 && (extent.height != 0 || extent.depth == 0 || (flags & cudaArrayLayered) != 0));
  require(extent.width <= kMaxTextureWidth && extent.height <= kMaxTextureHeight && extent.depth <= kMaxTextureDepth);
  auto array = std::make_shared<Array>(Array{format, extent, flags});
  require(!array->is_layered() || extent.depth != 0);
  const bool has_whole_cubes = array->is_layered() ? extent.depth % kCubeFaces == 0 : extent.depth == kCubeFaces;
  require(!array->is_cubemap() || (extent.width == extent.height && has_whole_cubes));
  array->memory = runtime().allocate(current_context(), MemoryKind::Internal, volume(array->box()));
  return array;
}

// As with NVIDIA's runtime, freeing a mipmap's level succeeds and does nothing.
void destroy_array(const void* handle) {
  if (Arrays::get(handle)->is_level) return;
  const std::shared_ptr<Array> array = Arrays::take(handle);
  release_memory(*array);
  runtime().wait_until_idle();
}

std::shared_ptr<Mipmap> create_mipmap(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags,
                                      unsigned levels) {
  require(extent.width <= kMaxMipmapSide && extent.height <= kMaxMipmapSide);
  const bool depth_shrinks = (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  const unsigned most_levels =
      std::bit_width(std::max({extent.width, extent.height, depth_shrinks ? extent.depth : 0}));
  auto mipmap = std::make_shared<Mipmap>();
  try {
    do {
      mipmap->levels.push_back(create_array(format, extent, flags));
      extent = {halved(extent.width), halved(extent.height), depth_shrinks ? halved(extent.depth) : extent.depth};
    } while (mipmap->levels.size() < std::min(levels, most_levels));
  } catch (...) {
    for (const std::shared_ptr<Array>& level : mipmap->levels) release_memory(*level);
    throw;
  }
  for (const std::shared_ptr<Array>& level : mipmap->levels) {
    level->is_level = true;
    Arrays::add_as(level.get(), level);
  }
  return mipmap;
}

cudaArray_t level_of(const void* handle, unsigned level) {
  const std::shared_ptr<Mipmap> mipmap = Mipmaps::get(handle);
  require(level < mipmap->levels.size());
  return reinterpret_cast<cudaArray_t>(mipmap->levels[level].get());
}

void destroy_mipmap(const void* handle) {
  const std::shared_ptr<Mipmap> mipmap = Mipmaps::take(handle);
  for (const std::shared_ptr<Array>& level : mipmap->levels) release_memory(*Arrays::take(level.get()));
  runtime().wait_until_idle();
}

std::vector<std::shared_ptr<Array>> arrays_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeMipmappedArray) return Mipmaps::get(resource.res.mipmap.mipmap)->levels;
  require(resource.resType == cudaResourceTypeArray);
  return {Arrays::get(resource.res.array.array)};
}

}  // namespace wavecc::core
