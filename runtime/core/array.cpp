// The shape and the memory of an array.
#include "runtime/core/array.h"

#include <algorithm>

#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {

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
  require((flags & cudaArrayCubemap) == 0 ||
          (extent.width == extent.height && extent.depth != 0 && extent.depth % kCubeFaces == 0));
  auto array = std::make_shared<Array>(Array{format, extent, flags});
  array->memory = runtime().allocate(current_context(), MemoryKind::Internal, volume(array->box()));
  return array;
}

void destroy_array(const void* handle) {
  const std::shared_ptr<Array> array = Arrays::take(handle);
  runtime().memory().take(array->memory.start, {MemoryKind::Internal});
  runtime().wait_until_idle();
}

}  // namespace wavecc::core
