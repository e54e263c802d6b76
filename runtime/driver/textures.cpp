// The driver API: arrays, and texture and surface objects.
#include <algorithm>

#include "runtime/core/array.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

struct Format {
  CUarray_format name;
  int bits;
  cudaChannelFormatKind kind;
};

constexpr Format kFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
    {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat},
};

cudaChannelFormatDesc channels_of(CUarray_format name, unsigned count) {
  const Format* format = std::ranges::find(kFormats, name, &Format::name);
  require(format != std::end(kFormats) && (count == 1 || count == 2 || count == 4));
  const int bits = format->bits;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, format->kind};
}

CUarray_format format_of(const cudaChannelFormatDesc& channels) {
  const Format* format = std::ranges::find_if(
      kFormats, [&](const Format& each) { return each.bits == channels.x && each.kind == channels.f; });
  require(format != std::end(kFormats));
  return format->name;
}

cudaResourceDesc translate(const CUDA_RESOURCE_DESC& given) {
  cudaResourceDesc resource = {as<cudaResourceType>(given.resType), {}};
  if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [start, format, count, size] = given.res.linear;
    resource.res.linear = {pointer_at(start), channels_of(format, count), size};
  } else if (given.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& [start, format, count, width, height, pitch] = given.res.pitch2D;
    resource.res.pitch2D = {pointer_at(start), channels_of(format, count), width, height, pitch};
  } else if (given.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    resource.res.mipmap.mipmap = as<cudaMipmappedArray_t>(given.res.mipmap.hMipmappedArray);
  } else {
    resource.res.array.array = as<cudaArray_t>(given.res.array.hArray);
  }
  return resource;
}

CUDA_RESOURCE_DESC resource_of(uint64_t object) {
  const cudaResourceDesc kept = find_texture(object)->resource;
  CUDA_RESOURCE_DESC resource = {as<CUresourcetype>(kept.resType), {}, 0};
  if (kept.resType == cudaResourceTypeLinear) {
    const auto& [start, channels, size] = kept.res.linear;
    resource.res.linear = {address_of(start), format_of(channels), channel_count(channels), size};
  } else if (kept.resType == cudaResourceTypePitch2D) {
    const auto& [start, channels, width, height, pitch] = kept.res.pitch2D;
    resource.res.pitch2D = {address_of(start), format_of(channels), channel_count(channels), width, height, pitch};
  } else if (kept.resType == cudaResourceTypeMipmappedArray) {
    resource.res.mipmap.hMipmappedArray = as<CUmipmappedArray>(kept.res.mipmap.mipmap);
  } else {
    resource.res.array.hArray = as<CUarray>(kept.res.array.array);
  }
  return resource;
}

int channel_bits(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeLinear) return resource.res.linear.desc.x;
  if (resource.resType == cudaResourceTypePitch2D) return resource.res.pitch2D.desc.x;
  return arrays_of(resource).front()->format.x;
}

// Here narrow integers are read as floats unless a flag says otherwise.
cudaTextureDesc translate(const CUDA_TEXTURE_DESC& given, int channel_bits) {
  cudaTextureDesc sampling = {};
  for (size_t axis = 0; axis < 3; ++axis)
    sampling.addressMode[axis] = static_cast<cudaTextureAddressMode>(given.addressMode[axis]);
  sampling.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
  if ((given.flags & CU_TRSF_READ_AS_INTEGER) == 0 && channel_bits < 32)
    sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  sampling.sRGB = (given.flags & CU_TRSF_SRGB) != 0;
  sampling.disableTrilinearOptimization = (given.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) != 0;
  sampling.seamlessCubemap = (given.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
  sampling.maxAnisotropy = given.maxAnisotropy;
  sampling.mipmapFilterMode = as<cudaTextureFilterMode>(given.mipmapFilterMode);
  sampling.mipmapLevelBias = given.mipmapLevelBias;
  sampling.minMipmapLevelClamp = given.minMipmapLevelClamp;
  sampling.maxMipmapLevelClamp = given.maxMipmapLevelClamp;
  std::copy_n(given.borderColor, 4, sampling.borderColor);
  return sampling;
}

CUDA_TEXTURE_DESC sampling_of(uint64_t object) {
  const cudaTextureDesc kept = find_texture(object)->sampling;
  CUDA_TEXTURE_DESC sampling = {};
  for (size_t axis = 0; axis < 3; ++axis) sampling.addressMode[axis] = as<CUaddress_mode>(kept.addressMode[axis]);
  sampling.filterMode = as<CUfilter_mode>(kept.filterMode);
  if (kept.readMode == cudaReadModeElementType) sampling.flags |= CU_TRSF_READ_AS_INTEGER;
  if (kept.normalizedCoords != 0) sampling.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (kept.disableTrilinearOptimization != 0) sampling.flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
  if (kept.seamlessCubemap != 0) sampling.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
  sampling.maxAnisotropy = kept.maxAnisotropy;
  sampling.mipmapFilterMode = as<CUfilter_mode>(kept.mipmapFilterMode);
  sampling.mipmapLevelBias = kept.mipmapLevelBias;
  sampling.minMipmapLevelClamp = kept.minMipmapLevelClamp;
  sampling.maxMipmapLevelClamp = kept.maxMipmapLevelClamp;
  std::copy_n(kept.borderColor, 4, sampling.borderColor);
  return sampling;
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray handle) {
  const std::shared_ptr<Array> array = Arrays::get(handle);
  const auto [width, height, depth] = array->extent;
  return {width, height, depth, format_of(array->format), channel_count(array->format), array->flags};
}

}  // namespace

CUresult cuArray3DCreate_v2(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return call([&] {
    require(array != nullptr);
    const auto& [width, height, depth, format, count, flags] = deref(shape);
    Arrays::add(array, create_array(channels_of(format, count), {width, height, depth}, flags));
  });
}

CUresult cuArrayCreate_v2(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  if (shape == nullptr) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_ARRAY3D_DESCRIPTOR box = {shape->Width, shape->Height, 0, shape->Format, shape->NumChannels, 0};
  return cuArray3DCreate_v2(array, &box);
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return answer(shape, shape_of, array);
}

CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  return call([&] {
    const CUDA_ARRAY3D_DESCRIPTOR box = shape_of(array);
    require(box.Depth == 0);
    deref(shape) = {box.Width, box.Height, box.Format, box.NumChannels};
  });
}

CUresult cuArrayDestroy(CUarray array) { return call(destroy_array, array); }

CUresult cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels) {
  return call([&] {
    require(mipmap != nullptr);
    const auto& [width, height, depth, format, count, flags] = deref(shape);
    Mipmaps::add(mipmap, create_mipmap(channels_of(format, count), {width, height, depth}, flags, levels));
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray mipmap, unsigned level) {
  return answer(as<cudaArray_t*>(array), level_of, mipmap, level);
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) { return call(destroy_mipmap, mipmap); }

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* given, const CUDA_TEXTURE_DESC* sampling,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  return answer(texture, [&] {
    require(view == nullptr, cudaErrorNotSupported);
    const cudaResourceDesc resource = translate(deref(given));
    return create_texture(resource, translate(deref(sampling), channel_bits(resource)));
  });
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUtexObject texture) {
  return answer(resource, resource_of, texture);
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* sampling, CUtexObject texture) {
  return answer(sampling, sampling_of, texture);
}

CUresult cuTexObjectDestroy(CUtexObject texture) { return call(destroy_texture, texture); }

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  return answer(surface, [&] { return create_surface(translate(deref(resource))); });
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUsurfObject surface) {
  return answer(resource, resource_of, surface);
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) { return call(destroy_texture, surface); }
