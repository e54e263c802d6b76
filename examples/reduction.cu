// Sums an array: shuffles within each warp, shared memory within each block, and one atomic for each block.
#include "check.h"

constexpr int kBlock = 256;

__device__ long long warp_sum(long long value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sum(const int* values, int count, unsigned long long* total) {
  __shared__ long long of_warps[kBlock / 32];
  long long mine = 0;
  for (int index = blockIdx.x * kBlock + threadIdx.x; index < count; index += gridDim.x * kBlock) mine += values[index];

  mine = warp_sum(mine);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  mine = warp_sum(threadIdx.x < kBlock / 32 ? of_warps[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, mine);
}

int main() {
  const int count = 1000000;
  int* values;
  unsigned long long* total;
  check(cudaMallocManaged(&values, count * sizeof *values));
  check(cudaMallocManaged(&total, sizeof *total));
  for (int index = 0; index < count; ++index) values[index] = index + 1;
  *total = 0;

  sum<<<32, kBlock>>>(values, count, total);
  check(cudaDeviceSynchronize());
  printf("1 + 2 + ... + %d = %llu\n", count, *total);
  check(cudaFree(values));
  check(cudaFree(total));
}
