// A recursion at whose bottom threads meet is too deep for the stack limit, and fails.
#include <cstdio>

__device__ __noinline__ int descend(int depth, const int *above) {
  int cells[32];
  for (int i = 0; i < 32; ++i) cells[i] = above[(i + depth) % 32] + 1;
  if (depth == 0) return __shfl_xor_sync(~0u, cells[5], 1);
  return descend(depth - 1, cells) % 1009 + cells[depth % 32];
}

__device__ int out[64];
__global__ void run(int depth) { out[32 + threadIdx.x] = descend(depth + threadIdx.x % 2, out); }

int main() {
  run<<<1, 32>>>(5000);
  printf("too deep: failed %d\n", cudaDeviceSynchronize() != cudaSuccess);
}
