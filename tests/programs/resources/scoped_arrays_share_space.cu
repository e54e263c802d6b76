// Arrays of different scopes may take turns in a recursive function's frame; those that live together stay apart.
#include "../show.h"

__device__ __noinline__ int churn(int *cells, int count, int seed) {
  for (int i = 0; i < count; ++i) cells[i] = i * seed + 1;
  return cells[seed % count];
}

#define SCOPE(n) { int cells[n]; seed = churn(cells, n, seed) % 977 + cells[depth] % 5 + kept[seed % 16] % 3; }
#define CASE(k) case k: { int cells[120 + k]; seed = churn(cells, 120 + k, seed) % 991 + cells[k]; break; }
#define FOUR_SCOPES SCOPE(100) SCOPE(90) SCOPE(128) SCOPE(70)

__device__ __noinline__ int descend(int depth, int seed) {
  int kept[16];
  churn(kept, 16, seed);
  for (int trip = 0; trip < 2; ++trip) {
    int outer[24];
    churn(outer, 24, seed + trip);
    FOUR_SCOPES FOUR_SCOPES
    switch (seed % 8) { CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) }
    if (seed % 3 == 0) continue;
    FOUR_SCOPES FOUR_SCOPES
    seed += outer[seed % 24] % 7;
  }
  return depth == 0 ? seed : descend(depth - 1, seed) + kept[depth] % 11;
}

__global__ void run() { out[threadIdx.x] = descend(8, threadIdx.x + 1); }

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 128 << 10);
  run<<<1, 32>>>();
  show("descend", 32);
}
