// A recursion that is too deep for the stack limit fails. With a higher limit it runs, also if its threads wait.
#include "../show.h"

template <bool kWaits>
__device__ __noinline__ int descend(int depth, const int *above) {
  int cells[32];
  for (int i = 0; i < 32; ++i) cells[i] = above[(i + depth) % 32] + 1;
  if (depth == 0) return kWaits ? __shfl_xor_sync(~0u, cells[5], 1) : cells[5];
  return descend<kWaits>(depth - 1, cells) % 1009 + cells[depth % 32];
}

template <bool kWaits>
__global__ void run(int depth) {
  out[32 + threadIdx.x] = descend<kWaits>(depth + threadIdx.x % 2, out);
}

int main() {
  for (auto kernel : {run<false>, run<true>}) {
    cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10);
    kernel<<<1, 32>>>(100);
    show("deep", 64);
  }
  cudaDeviceSetLimit(cudaLimitStackSize, 1 << 10);
  run<false><<<1, 32>>>(5000);
  printf("too deep: failed %d\n", cudaDeviceSynchronize() != cudaSuccess);
}
