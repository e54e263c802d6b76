// Mipmaps for the tests, and textures of them.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  printf("error %d\n", (int)error);
  exit(1);
}

// `value` is given a texel's level and its number within that.
template <class Value>
cudaMipmappedArray_t make_mipmap(cudaExtent extent, unsigned flags, int levels, Value value) {
  typedef decltype(value(0, 0)) Texel;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaMipmappedArray_t mipmap;
  must(cudaMallocMipmappedArray(&mipmap, &format, extent, levels, flags));
  for (int level = 0; level < levels; ++level) {
    cudaMemcpy3DParms copy = {};
    cudaExtent& size = copy.extent;
    must(cudaGetMipmappedArrayLevel(&copy.dstArray, mipmap, level));
    must(cudaArrayGetInfo(nullptr, &size, nullptr, copy.dstArray));
    size.height += size.height == 0, size.depth += size.depth == 0;
    std::vector<Texel> texels(size.width * size.height * size.depth);
    for (size_t index = 0; index < texels.size(); ++index) texels[index] = value(level, index);
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), size.width * sizeof(Texel), size.width, size.height);
    copy.kind = cudaMemcpyHostToDevice;
    must(cudaMemcpy3D(&copy));
  }
  return mipmap;
}

inline float numbered_texel(int level, int index) { return 10000 * (level + 1) + index; }
inline float level_texel(int level, int) { return level; }

inline cudaTextureDesc mipmap_sampling(cudaTextureFilterMode between_levels,
                                       cudaTextureAddressMode mode = cudaAddressModeWrap) {
  cudaTextureDesc sampling = {{mode, mode, mode}};
  sampling.normalizedCoords = 1;
  sampling.mipmapFilterMode = between_levels;
  sampling.maxMipmapLevelClamp = 99;
  return sampling;
}

inline cudaTextureObject_t make_texture(cudaMipmappedArray_t mipmap, const cudaTextureDesc& sampling) {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  resource.res.mipmap.mipmap = mipmap;
  cudaTextureObject_t texture;
  must(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}
