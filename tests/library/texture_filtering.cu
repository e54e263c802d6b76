// Linear filtering, the address modes and surfaces, on a 4 by 2 image whose texel (x, y) holds x + 10 y.
#include "self_check.h"

__global__ void paint(cudaSurfaceObject_t surface) {
  surf2Dwrite(threadIdx.x + 10.0f * threadIdx.y, surface, 4 * threadIdx.x, threadIdx.y, cudaBoundaryModeZero);
}

__global__ void sample(cudaSurfaceObject_t surface, cudaTextureObject_t clamp, cudaTextureObject_t wrap,
                       cudaTextureObject_t mirror, cudaTextureObject_t border) {
  EXPECT(surf2Dread<float>(surface, 8, 1) == 12 && surf2Dread<float>(surface, 16, 1, cudaBoundaryModeZero) == 0);
  EXPECT(surf2Dread<float>(surface, 400, 5, cudaBoundaryModeClamp) == 13);
  EXPECT(tex2D<float>(clamp, 1.75f / 4, 1.0f / 2) == 6.25f && tex2D<float>(clamp, 2, -1) == 3);
  EXPECT(tex2D<float>(wrap, 0, 0.25f) == 1.5f && tex2D<float>(wrap, -0.125f, 1.75f) == 13);
  EXPECT(tex2D<float>(mirror, 1.375f, -0.25f) == 2);
  float edge;
  tex2D(&edge, border, 1.0f, 0.75f);
  EXPECT(edge == (13 + 100) / 2.0f);
  const float4 corners = tex2Dgather<float4>(clamp, 0.5f, 0.5f);
  EXPECT(corners.x == 11 && corners.y == 12 && corners.z == 2 && corners.w == 1);
}

__global__ void cube(cudaSurfaceObject_t surface, cudaTextureObject_t texture) {
  for (int index = 0; index < 24; ++index)
    surf2DLayeredwrite<float>(index, surface, index % 2 * 4, index / 2 % 2, index / 4);
  EXPECT(texCubemap<float>(texture, 2, 1, 1) == 0 && texCubemap<float>(texture, -2, 1, 1) == 5);
  EXPECT(texCubemap<float>(texture, 1, 2, 1) == 11 && texCubemap<float>(texture, 1, -2, 1) == 13);
  EXPECT(texCubemap<float>(texture, 1, -1, 2) == 19 && texCubemap<float>(texture, 1, -1, -2) == 22);
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  const unsigned uses = cudaArraySurfaceLoadStore | cudaArrayTextureGather;
  EXPECT(cudaMallocArray(&resource.res.array.array, &format, 4, 2, uses) == cudaSuccess);
  cudaSurfaceObject_t surface;
  EXPECT(cudaCreateSurfaceObject(&surface, &resource) == cudaSuccess);
  const auto texture = [&](cudaTextureAddressMode mode) {
    cudaTextureDesc description = {};
    description.addressMode[0] = description.addressMode[1] = mode;
    description.filterMode = cudaFilterModeLinear;
    description.normalizedCoords = 1;
    description.borderColor[0] = 100;
    cudaTextureObject_t object = 0;
    EXPECT(cudaCreateTextureObject(&object, &resource, &description, nullptr) == cudaSuccess);
    return object;
  };
  paint<<<1, dim3(6, 3)>>>(surface);
  sample<<<1, 1>>>(surface, texture(cudaAddressModeClamp), texture(cudaAddressModeWrap), texture(cudaAddressModeMirror),
                   texture(cudaAddressModeBorder));
  const cudaExtent faces = make_cudaExtent(2, 2, 6);
  EXPECT(cudaMalloc3DArray(&resource.res.array.array, &format, faces, cudaArrayCubemap | cudaArraySurfaceLoadStore) ==
         cudaSuccess);
  EXPECT(cudaCreateSurfaceObject(&surface, &resource) == cudaSuccess);
  cube<<<1, 1>>>(surface, texture(cudaAddressModeClamp));
  return verdict();
}
