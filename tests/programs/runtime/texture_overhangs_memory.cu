// A texture may be described as larger than its allocation.
#include "../show.h"

__global__ void fill(int* memory) { memory[threadIdx.x] = 3 * threadIdx.x + 1; }
__global__ void fetch(cudaTextureObject_t texture) { out[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x); }
__global__ void sample(cudaTextureObject_t texture) { out[threadIdx.x] = tex2D<int>(texture, threadIdx.x % 8, threadIdx.x / 8); }

int main() {
  int* memory;
  cudaMalloc(&memory, 256 * sizeof(int));
  fill<<<1, 256>>>(memory);
  cudaResourceDesc linear = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D};
  linear.res.linear = {memory, cudaCreateChannelDesc<int>(), 300 * sizeof(int)};
  pitched.res.pitch2D = {memory, cudaCreateChannelDesc<int>(), 8, 3, 512};
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  printf("linear: %d\n", cudaCreateTextureObject(&texture, &linear, &sampling, nullptr));
  fetch<<<1, 256>>>(texture);
  show("fetched", 256);
  const cudaError_t error = cudaCreateTextureObject(&texture, &pitched, &sampling, nullptr);
  printf("pitched: %d\n", error);
  if (error == cudaSuccess) sample<<<1, 16>>>(texture);
  show("sampled", 16);
}
