// Lanes of one warp take the roles of producer, relay and consumer in the cases of a switch, and meet in a ballot.
#include <cstdio>
__device__ int first[64], second[64];
__device__ int wait_for(int* cell) {
  int value;
  do value = atomicAdd(cell, 0); while (value == 0);
  return value;
}
__global__ void run(unsigned* out) {
  const int team = threadIdx.x / 3;
  if (threadIdx.x >= 63) return;
  int result = 0;
  for (int round = 0; round < 3; ++round) {
    int* from = &first[round * 21 + team];
    int* to = &second[round * 21 + team];
    switch ((threadIdx.x + round) % 3) {
      case 0: result += wait_for(to); break;
      case 1: atomicExch(to, wait_for(from) * 2); break;
      default: atomicExch(from, team + round + 1);
    }
  }
  const unsigned present = threadIdx.x < 32 ? ~0u : ~0u >> 1;
  if (result & 4) out[threadIdx.x] = __ballot_sync(present, result & 2) + 1;
  else out[threadIdx.x] = __ballot_sync(present, result & 8);
}
int main() {
  unsigned* out;
  cudaMallocManaged(&out, 64 * sizeof(int));
  run<<<1, 64>>>(out);
  printf("status %d\n", cudaDeviceSynchronize());
  for (int i = 0; i < 63; i += 4) printf("%08x\n", out[i]);
}
