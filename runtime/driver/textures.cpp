// The driver API: arrays and texture objects.
#include <algorithm>

#include "runtime/core/array.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;

namespace {

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
  require(count == 1 || count == 2 || count == 4);
  const auto repeated = [&](int bits, cudaChannelFormatKind kind) {
    return cudaChannelFormatDesc{bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind};
  };
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
      return repeated(8, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_UNSIGNED_INT16:
      return repeated(16, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_UNSIGNED_INT32:
      return repeated(32, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_SIGNED_INT8:
      return repeated(8, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_SIGNED_INT16:
      return repeated(16, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_SIGNED_INT32:
      return repeated(32, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_HALF:
      return repeated(16, cudaChannelFormatKindFloat);
    case CU_AD_FORMAT_FLOAT:
      return repeated(32, cudaChannelFormatKindFloat);
  }
  fail(cudaErrorInvalidValue);
}

// Also gives the format of its texels.
cudaResourceDesc translate(const CUDA_RESOURCE_DESC& given, cudaChannelFormatDesc& format) {
  cudaResourceDesc resource = {static_cast<cudaResourceType>(given.resType), {}};
  if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& linear = given.res.linear;
    format = channels_of(linear.format, linear.numChannels);
    resource.res.linear = {pointer_at(linear.devPtr), format, linear.sizeInBytes};
  } else if (given.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& rows = given.res.pitch2D;
    format = channels_of(rows.format, rows.numChannels);
    resource.res.pitch2D = {pointer_at(rows.devPtr), format, rows.width, rows.height, rows.pitchInBytes};
  } else {
    format = Arrays::get(given.res.array.hArray)->format;
    resource.res.array.array = reinterpret_cast<cudaArray_t>(given.res.array.hArray);
  }
  return resource;
}

// Here narrow integers are read as floats unless a flag says otherwise.
cudaTextureDesc translate(const CUDA_TEXTURE_DESC& given, const cudaChannelFormatDesc& format) {
  cudaTextureDesc sampling = {};
  for (size_t axis = 0; axis < 3; ++axis)
    sampling.addressMode[axis] = static_cast<cudaTextureAddressMode>(given.addressMode[axis]);
  sampling.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
  if ((given.flags & CU_TRSF_READ_AS_INTEGER) == 0 && format.x < 32) sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  sampling.sRGB = (given.flags & CU_TRSF_SRGB) != 0;
  std::copy_n(given.borderColor, 4, sampling.borderColor);
  return sampling;
}

}  // namespace

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  return driver_call([&] {
    require(array != nullptr && shape != nullptr);
    const cudaChannelFormatDesc format = channels_of(shape->Format, shape->NumChannels);
    cudaArray_t created = nullptr;
    require_success(cudaMallocArray(&created, &format, shape->Width, shape->Height));
    *array = reinterpret_cast<CUarray>(created);
  });
}

CUresult cuArrayDestroy(CUarray array) {
  return forward([&] { return cudaFreeArray(reinterpret_cast<cudaArray_t>(array)); });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* given_resource,
                           const CUDA_TEXTURE_DESC* given_sampling, const CUDA_RESOURCE_VIEW_DESC_st* view) {
  return driver_call([&] {
    require(view == nullptr, cudaErrorNotSupported);
    cudaChannelFormatDesc format = {};
    const cudaResourceDesc resource = translate(deref(given_resource), format);
    const cudaTextureDesc sampling = translate(deref(given_sampling), format);
    require_success(cudaCreateTextureObject(texture, &resource, &sampling, nullptr));
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return forward([&] { return cudaDestroyTextureObject(texture); });
}
