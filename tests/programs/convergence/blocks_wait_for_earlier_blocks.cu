// Each block waits for the one before it, as in a single-pass scan: in grids of three dimensions, on two streams at
// once, and with a callee that reads blockIdx for itself.
#include <cstdio>

__device__ __noinline__ unsigned place() { return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }

__global__ void chain(volatile unsigned* sums) {
  extern __shared__ unsigned own[];
  if (threadIdx.x == blockDim.x - 1 && threadIdx.y == 0) own[0] = blockIdx.x + 10 * blockIdx.y + 100 * blockIdx.z + 1;
  __syncthreads();
  if (threadIdx.x != 0 || threadIdx.y != 0) return;
  unsigned before = 0;
  while (place() != 0 && (before = sums[place() - 1]) == 0) continue;
  sums[place()] = before * 3 % 65521 + own[0];
}

// With no shared memory of its own.
__global__ void count(volatile unsigned* turn, unsigned* order) {
  if (threadIdx.x != 0) return;
  while (*turn != blockIdx.x) continue;
  *order = *(volatile unsigned*)order * 5 + blockIdx.x;
  __threadfence();
  *turn = blockIdx.x + 1;
}

int main() {
  constexpr int kMaxBlocks = 64;
  unsigned* sums;
  cudaMallocManaged(&sums, 2 * kMaxBlocks * sizeof *sums);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (const dim3 grid : {dim3(1), dim3(19), dim3(3, 7), dim3(2, 3, 5), dim3(1, 1, 9)}) {
    cudaMemset(sums, 0, 2 * kMaxBlocks * sizeof *sums);
    chain<<<grid, 96, sizeof *sums, streams[0]>>>(sums);
    chain<<<grid, dim3(5, 3), sizeof *sums, streams[1]>>>(sums + kMaxBlocks);
    cudaDeviceSynchronize();
    const unsigned last = grid.x * grid.y * grid.z - 1;
    printf("%u %u\n", sums[last], sums[kMaxBlocks + last]);
  }
  cudaMemset(sums, 0, 2 * sizeof *sums);
  count<<<21, 64>>>(sums, sums + 1);
  cudaDeviceSynchronize();
  printf("%u %u\n", sums[0], sums[1]);
  return cudaGetLastError() != cudaSuccess;
}
