// Threads meet at different depths of a recursion, with arrays in their frames and calls that do not wait between.
#include "../show.h"

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ void scale(int *cells, int factor) {
  for (int i = 0; i < 12; ++i) cells[i] *= factor;
}

__device__ __noinline__ double descend(int depth, int *above, double weight) {
  int cells[12];
  for (int i = 0; i < 12; ++i) cells[i] = above[i] % 17 + depth;
  scale(cells, fibonacci(depth + 3));
  if (depth == 0) return __shfl_xor_sync(~0u, weight * cells[threadIdx.x % 12], 5);
  bool is_odd = cells[3] % 2;
  double below = descend(depth - 1, cells, weight + 0.5);
  return is_odd ? below + cells[depth] : below - weight;
}

__global__ void run() {
  int cells[12];
  for (int i = 0; i < 12; ++i) cells[i] = threadIdx.x + i;
  out[threadIdx.x] = descend(threadIdx.x % 7, cells, 1) + cells[threadIdx.x % 5];
}

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  run<<<1, 80>>>();
  show("descend", 80);
}
