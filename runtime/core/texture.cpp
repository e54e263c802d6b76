// Describes textures and surfaces to the device library.
#include <algorithm>

#include "runtime/core/array.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"
#include "wavecc/device_abi.h"

namespace wavecc::core {
namespace {

// `texels.width` is in texels.
__wavecc_texture describe_memory(Place place, cudaExtent texels, const cudaChannelFormatDesc& format) {
  __wavecc_texture texture = {};
  texture.channel_count = channel_count(format);
  texture.channel_bytes = format.x / 8;
  texture.channel_kind = format.f;
  const size_t texel_bytes = size_t{texture.channel_count} * texture.channel_bytes;
  require(volume(texels) != 0 && texels.width <= kMaxLinearTextureWidth && texels.height <= kMaxTextureHeight);
  require(reinterpret_cast<uintptr_t>(place.start) % texel_bytes == 0 && place.pitch % texel_bytes == 0);
  // A fill of the same box is valid exactly if the GPU can reach all of it.
  make_fill(place, {texels.width * texel_bytes, texels.height, texels.depth}, 0);
  texture.data = static_cast<unsigned char*>(runtime().memory().find(place.start)->device_address(place.start));
  texture.row_pitch = place.pitch;
  texture.slice_pitch = place.slice_pitch;
  texture.extent[0] = texels.width;
  texture.extent[1] = texels.height;
  texture.extent[2] = texels.depth;
  return texture;
}

__wavecc_texture describe_resource(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& [start, format, size] = resource.res.linear;
    return describe_memory(place_at(start), {size / (channel_count(format) * format.x / 8), 1, 1}, format);
  }
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& [start, format, width, height, pitch] = resource.res.pitch2D;
    return describe_memory(place_at(start, pitch), {width, height, 1}, format);
  }
  require(resource.resType == cudaResourceTypeArray, cudaErrorNotSupported);
  const std::shared_ptr<Array> array = Arrays::get(resource.res.array.array);
  const cudaExtent box = array->box();
  return describe_memory(array->place_of({}, box), {array->extent.width, box.height, box.depth}, array->format);
}

void describe_sampling(const cudaTextureDesc& sampling, bool is_linear_memory, __wavecc_texture& texture) {
  require(sampling.sRGB == 0, cudaErrorNotSupported);
  const bool is_float = texture.channel_kind == cudaChannelFormatKindFloat;
  texture.reads_normalized_float = sampling.readMode == cudaReadModeNormalizedFloat && !is_float;
  require(!texture.reads_normalized_float || texture.channel_bytes < 4, cudaErrorInvalidNormSetting);
  if (is_linear_memory) {
    std::fill_n(texture.address_mode, 3, cudaAddressModeBorder);
    return;
  }
  texture.is_linear_filter = sampling.filterMode == cudaFilterModeLinear;
  require(!texture.is_linear_filter || is_float || texture.reads_normalized_float, cudaErrorInvalidFilterSetting);
  texture.has_normalized_coordinates = sampling.normalizedCoords != 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    texture.address_mode[axis] =
        sampling.normalizedCoords || mode == cudaAddressModeBorder ? mode : cudaAddressModeClamp;
  }
  std::copy_n(sampling.borderColor, 4, texture.border_color);
}

}  // namespace

uint64_t create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  Context& context = current_context();
  __wavecc_texture descriptor = describe_resource(resource);
  describe_sampling(sampling, resource.resType == cudaResourceTypeLinear, descriptor);
  const Block block = context.pool().allocate(Pool::kAlignment);
  static_assert(sizeof descriptor <= Pool::kAlignment);
  runtime().platform().copy(block.get(), &descriptor, sizeof descriptor);
  Textures::add_as(block.get(), std::make_shared<Texture>(Texture{&context, resource, sampling, block}));
  return reinterpret_cast<uintptr_t>(block.get());
}

uint64_t create_surface(const cudaResourceDesc& resource) {
  require(resource.resType == cudaResourceTypeArray);
  return create_texture(resource, {});
}

std::shared_ptr<Texture> find_texture(uint64_t object) { return Textures::get(reinterpret_cast<const void*>(object)); }

void destroy_texture(uint64_t object) {
  if (object == 0) return;
  const std::shared_ptr<Texture> texture = Textures::take(reinterpret_cast<const void*>(object));
  texture->context->wait_until_idle();
}

}  // namespace wavecc::core
