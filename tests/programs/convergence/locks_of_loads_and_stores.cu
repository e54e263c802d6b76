// Warps take turns by Peterson's algorithm, and meet at a counter, with nothing but volatile shared memory and fences.
#include "../show.h"

__global__ void peterson() {
  __shared__ volatile int wants[2], victim;
  __shared__ int total;
  int side = threadIdx.x / 64;
  if (threadIdx.x == 0) wants[0] = wants[1] = total = 0;
  __syncthreads();
  for (int turn = 0; threadIdx.x % 64 == 0 && turn < 20; ++turn) {
    wants[side] = 1;
    victim = side;
    __threadfence_block();
    while (wants[1 - side] && victim == side) {}
    __threadfence_block();
    total += turn + side;
    __threadfence_block();
    wants[side] = 0;
  }
  __syncthreads();
  out[0] = total;
}

// The first look at the counter is outside the loop, and the last flag is read by adding nothing.
__global__ void counter() {
  __shared__ int arrived, parts[4], go;
  int part = threadIdx.x / 64;
  if (threadIdx.x == 0) arrived = go = 0;
  __syncthreads();
  if (threadIdx.x % 64 != 0) return;
  parts[part] = part + 1;
  __threadfence_block();
  atomicAdd(&arrived, 1);
  for (int seen = *(volatile int *)&arrived; seen < 4;) seen = *(volatile int *)&arrived;
  __threadfence_block();
  if (part == 3) *(volatile int *)&go = 1;
  while (atomicAdd(&go, 0) == 0) {}
  out[part] = parts[0] + parts[1] * parts[2] + parts[3] * part;
}

int main() {
  peterson<<<1, 128>>>();
  show("peterson", 1);
  counter<<<1, 256>>>();
  show("counter", 4);
}
