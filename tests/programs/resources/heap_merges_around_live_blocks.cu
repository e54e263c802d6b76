// Small blocks fill half of the heap and most are freed. Large requests then fit, and the blocks that stay are intact.
#include "../show.h"

constexpr int kThreads = 256, kEach = 16;
__device__ int *blocks[kEach][kThreads];

__global__ void fill(int round) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (int *block = blocks[round][t] = (int *)malloc(900 + t % 3 * 100)) block[0] = block[200] = round * 1000 + t;
  else atomicAdd(out, 1);
}

__global__ void release(int round) { free(blocks[round][blockIdx.x * blockDim.x + threadIdx.x]); }

__global__ void borrow(int bytes) {
  int *block = (int *)malloc(bytes), words = bytes / 4;
  if (block == nullptr) atomicAdd(out + 1, 1);
  for (int i = 0; block && i < words; i += 61) block[i] = threadIdx.x;
  __syncthreads();
  for (int i = 0; block && i < words; i += 61)
    if (block[i] != threadIdx.x) atomicAdd(out + 2, 1);
  free(block);
}

__global__ void check(int round) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[4 + t] = blocks[round][t][0] + blocks[round][t][200];
}

__global__ void too_much() { out[3] = malloc(64 << 20) == nullptr; }

int main() {
  for (int round = 0; round < kEach; ++round) fill<<<4, kThreads / 4>>>(round);
  for (int round = 0; round < kEach - 1; ++round) release<<<4, kThreads / 4>>>(round);
  for (int bytes = 4 << 10; bytes <= 64 << 10; bytes += 6 << 10) borrow<<<2, 32>>>(bytes);
  borrow<<<1, 2>>>(1 << 20);
  borrow<<<4, 64>>>(24);
  too_much<<<1, 32>>>();
  check<<<4, kThreads / 4>>>(kEach - 1);
  show("heap", 4 + kThreads);
}
