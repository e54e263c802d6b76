// Describes textures and surfaces to the device library.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "runtime/core/array.h"
#include "runtime/core/host_atomics.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"
#include "wavecc/device_abi.h"

namespace wavecc::core {
namespace {

enum class Use : uint8_t { Texture, Surface };

// NVIDIA's GPUs take a larger bias for this one.
constexpr float kLargestBias = 15;

// `texels.width` is in texels.
__wavecc_texture describe_memory(Place place, cudaExtent texels, const cudaChannelFormatDesc& format) {
  __wavecc_texture texture = {};
  texture.channel_count = channel_count(format);
  texture.channel_bytes = format.x / 8;
  texture.channel_kind = format.f;
  const size_t texel_bytes = size_t{texture.channel_count} * texture.channel_bytes;
  require(volume(texels) != 0 && texels.width <= kMaxLinearTextureWidth && texels.height <= kMaxTextureHeight);
  require(texels.height == 1 || place.pitch >= texels.width * texel_bytes);
  require(reinterpret_cast<uintptr_t>(place.start) % texel_bytes == 0 && place.pitch % texel_bytes == 0);
  // A fill is valid exactly if the GPU can reach it. NVIDIA's runtime lets a texture overhang its allocation, and
  // programs that never read that part rely on it, so only the first texel is tried.
  make_fill(place, {texel_bytes, 1, 1}, 0);
  watch_address(place.start);
  texture.data = static_cast<unsigned char*>(runtime().memory().find(place.start)->device_address(place.start));
  texture.row_pitch = place.pitch;
  texture.slice_pitch = place.slice_pitch;
  texture.extent[0] = texels.width;
  texture.extent[1] = texels.height;
  texture.extent[2] = texels.depth;
  return texture;
}

void report_size(cudaExtent size, __wavecc_texture& texture) {
  texture.reported_size[0] = size.width;
  texture.reported_size[1] = size.height;
  texture.reported_size[2] = size.depth;
}

// What an H100's txq and suq give. The layers of a row count as its height.
cudaExtent queried_size(const Array& array, Use use) {
  const auto [width, height, depth] = array.extent;
  if (height == 0 && array.is_layered()) return {width, depth, 0};
  if (use == Use::Surface) return array.extent;
  if (array.is_cubemap()) return {width, height, array.is_layered() ? depth / kCubeFaces : 0};
  return {width, std::max<size_t>(height, 1), depth};
}

// One descriptor for each level.
std::vector<__wavecc_texture> describe_resource(const cudaResourceDesc& resource, Use use) {
  std::vector<__wavecc_texture> levels;
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& [start, format, size] = resource.res.linear;
    const size_t width = size / (channel_count(format) * format.x / 8);
    report_size({width, 0, 0}, levels.emplace_back(describe_memory(place_at(start), {width, 1, 1}, format)));
  } else if (resource.resType == cudaResourceTypePitch2D) {
    const auto& [start, format, width, height, pitch] = resource.res.pitch2D;
    report_size({width, height, 0},
                levels.emplace_back(describe_memory(place_at(start, pitch), {width, height, 1}, format)));
  } else {
    for (const std::shared_ptr<Array>& array : arrays_of(resource)) {
      const cudaExtent box = array->box();
      levels.push_back(
          describe_memory(array->place_of({}, box), {array->extent.width, box.height, box.depth}, array->format));
      report_size(queried_size(*array, use), levels.back());
    }
  }
  return levels;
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

// Cut short, as on NVIDIA's GPUs.
int in_steps(float level, float least, float greatest) {
  return std::isnan(level) ? 0 : static_cast<int>(std::clamp(level, least, greatest) * WAVECC_STEPS_PER_LEVEL);
}

// A mipmap's coordinates are normalised whatever the program asks for, though it then has no wrap or mirror.
void describe_levels(const cudaTextureDesc& sampling, __wavecc_texture& texture) {
  const auto last_level = static_cast<float>(texture.level_count - 1);
  texture.has_normalized_coordinates = 1;
  texture.blends_levels = sampling.mipmapFilterMode == cudaFilterModeLinear;
  texture.detail_bias = in_steps(sampling.mipmapLevelBias, -kLargestBias, kLargestBias);
  texture.finest_detail = in_steps(sampling.minMipmapLevelClamp, 0, last_level);
  texture.coarsest_detail = std::max(texture.finest_detail, in_steps(sampling.maxMipmapLevelClamp, 0, last_level));
}

// A read that names no level obeys the lower clamp. Where that lies between two levels that are blended, the read must
// fault: any test for this case in the kernel would slow every texture by a fifth or more.
__wavecc_texture describe_unnamed_level(const std::vector<__wavecc_texture>& levels) {
  const int detail = levels.front().finest_detail;
  __wavecc_texture texture = levels[(detail + WAVECC_STEPS_PER_LEVEL / 2) / WAVECC_STEPS_PER_LEVEL];
  if (texture.blends_levels != 0 && detail % WAVECC_STEPS_PER_LEVEL != 0) {
    texture.data = nullptr;
    texture.row_pitch = texture.slice_pitch = 0;
  }
  return texture;
}

uint64_t create_object(const cudaResourceDesc& resource, const cudaTextureDesc& sampling, Use use) {
  static_assert(sizeof(__wavecc_texture) <= WAVECC_TEXTURE_LEVEL_STRIDE);
  Context& context = current_context();
  std::vector<__wavecc_texture> levels = describe_resource(resource, use);
  for (__wavecc_texture& level : levels) {
    level.level_count = levels.size();
    describe_sampling(sampling, resource.resType == cudaResourceTypeLinear, level);
    if (resource.resType == cudaResourceTypeMipmappedArray) describe_levels(sampling, level);
  }
  levels.insert(levels.begin(), describe_unnamed_level(levels));
  std::vector<std::byte> bytes(levels.size() * WAVECC_TEXTURE_LEVEL_STRIDE);
  for (size_t index = 0; index < levels.size(); ++index)
    std::memcpy(&bytes[index * WAVECC_TEXTURE_LEVEL_STRIDE], &levels[index], sizeof(__wavecc_texture));
  const Block block = context.pool().allocate(bytes.size());
  runtime().platform().copy(block.get(), bytes.data(), bytes.size());
  Textures::add_as(block.get(), std::make_shared<Texture>(Texture{&context, resource, sampling, block}));
  return reinterpret_cast<uintptr_t>(block.get());
}

}  // namespace

uint64_t create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  const bool has_arrays =
      resource.resType == cudaResourceTypeArray || resource.resType == cudaResourceTypeMipmappedArray;
  // A filter here never leaves its face of the cube.
  if (has_arrays && sampling.seamlessCubemap != 0)
    require(!arrays_of(resource).front()->is_cubemap(), cudaErrorNotSupported);
  // Nor is it anisotropic, which would choose other levels of a mipmap.
  require(resource.resType != cudaResourceTypeMipmappedArray || sampling.maxAnisotropy <= 1, cudaErrorNotSupported);
  return create_object(resource, sampling, Use::Texture);
}

uint64_t create_surface(const cudaResourceDesc& resource) {
  require(resource.resType == cudaResourceTypeArray);
  return create_object(resource, {}, Use::Surface);
}

std::shared_ptr<Texture> find_texture(uint64_t object) { return Textures::get(reinterpret_cast<const void*>(object)); }

void destroy_texture(uint64_t object) {
  if (object == 0) return;
  const std::shared_ptr<Texture> texture = Textures::take(reinterpret_cast<const void*>(object));
  texture->context->wait_until_idle();
}

}  // namespace wavecc::core
