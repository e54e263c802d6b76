// What wavecc's textures cannot do fails loudly. NVIDIA's do all three.
#include "../programs/mipmap.h"

__device__ float result;
__global__ void read(cudaTextureObject_t texture) { result = tex2D<float>(texture, 0.5f, 0.5f); }

int main() {
  cudaResourceDesc cube = {cudaResourceTypeMipmappedArray};
  cube.res.mipmap.mipmap = make_mipmap({4, 4, 6}, cudaArrayCubemap, 2, level_texel);
  cudaTextureDesc sampling = mipmap_sampling(cudaFilterModeLinear);
  sampling.seamlessCubemap = 1;
  cudaTextureObject_t texture;
  puts(cudaGetErrorName(cudaCreateTextureObject(&texture, &cube, &sampling, nullptr)));
  cudaTextureDesc anisotropic = mipmap_sampling(cudaFilterModeLinear);
  anisotropic.maxAnisotropy = 2;
  puts(cudaGetErrorName(cudaCreateTextureObject(&texture, &cube, &anisotropic, nullptr)));
  sampling.minMipmapLevelClamp = 0.5f;
  read<<<1, 1>>>(make_texture(make_mipmap({4, 4, 0}, 0, 2, level_texel), sampling));
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
