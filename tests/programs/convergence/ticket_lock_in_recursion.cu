// A ticket lock at the bottom of a recursion whose depth differs between lanes, then a sum over the whole warp.
#include <cstdio>
__device__ unsigned next_ticket, serving, total;
__device__ __noinline__ int descend(int depth, int value) {
  if (depth > 0) return descend(depth - 1, value + 1) + depth;
  const unsigned ticket = atomicAdd(&next_ticket, 1);
  while (atomicAdd(&serving, 0) != ticket) {}
  __threadfence();
  *(volatile unsigned*)&total += value;
  __threadfence();
  atomicAdd(&serving, 1);
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}
__global__ void run(int* out) { out[blockIdx.x * 96 + threadIdx.x] = descend(threadIdx.x % 5, threadIdx.x); }
int main() {
  int* out;
  cudaMallocManaged(&out, 192 * sizeof(int));
  run<<<2, 96>>>(out);
  printf("status %d\n", cudaDeviceSynchronize());
  unsigned sum, hash = 0;
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  for (int i = 0; i < 192; ++i) hash = hash * 31 + out[i];
  printf("%u %u\n", sum, hash);
}
