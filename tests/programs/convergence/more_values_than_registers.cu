// Threads that shuffle on paths of their own, round a loop, with more live values than there are registers.
#include <cstdio>

constexpr int kWords = 200, kThreads = 64;

__global__ void __launch_bounds__(kThreads) mix(unsigned long long* sums, int rounds) {
  const unsigned lane = threadIdx.x % 32;
  unsigned words[kWords];
  double scale = 1 + lane;
  for (int round = 0; round <= rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) words[i] = round == 0 ? threadIdx.x * 977 + i : words[i] * 5 + words[(i + 7) % kWords];
    if ((lane + round) % 3 == 0) {
      words[3] += __shfl_xor_sync(~0u, words[5], 1);
      scale = scale * 0.5 + 1;
      words[9] ^= __shfl_xor_sync(~0u, words[3], 2);
    } else {
      const unsigned first = words[0];
      words[0] = __shfl_xor_sync(~0u, words[199], 1);
      words[199] = first;
      words[150] -= __shfl_xor_sync(~0u, words[8], 2);
    }
  }
  unsigned long long sum = scale * 1024;
#pragma unroll
  for (int i = 0; i < kWords; ++i) sum = sum * 31 + words[i];
  sums[threadIdx.x] = sum;
}

int main() {
  unsigned long long* sums;
  cudaMallocManaged(&sums, kThreads * sizeof *sums);
  mix<<<1, kThreads>>>(sums, 4);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int thread = 0; thread < kThreads; thread += 5) printf("%d: %016llx\n", thread, sums[thread]);
}
