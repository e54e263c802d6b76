// Warps pass shared data under flags and locks of several kinds. None of it is a race.
#include "../show.h"

__device__ int lock;
__device__ volatile int turn;

__global__ void global_lock() {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {}
  __threadfence();
  total += threadIdx.x;
  __threadfence();
  atomicExch(&lock, 0);
  __syncthreads();
  out[0] = total;
}

__global__ void global_flag() {
  __shared__ int cells[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  while (turn != warp) {}
  __threadfence_block();
  out[threadIdx.x] = cells[lane] = warp == 0 ? lane : cells[lane] * 3 + warp;
  __threadfence_block();
  __syncwarp();
  if (lane == 0) turn = warp + 1;
}

__device__ __noinline__ bool is_set(volatile bool *flag) { return *flag; }

__global__ void byte_flags_in_call() {
  __shared__ int cells[96];
  __shared__ bool flags[96];
  int t = threadIdx.x;
  flags[t] = false;
  __syncthreads();
  while (t < 95 && !is_set(flags + t + 1)) {}
  __threadfence_block();
  out[t] = cells[t] = t == 95 ? 1 : cells[t + 1] * 5 % 1009;
  __threadfence_block();
  *(volatile bool *)(flags + t) = true;
}

// Only one lane of the first warp polls, and it tells the others through memory.
__global__ void relayed() {
  __shared__ volatile int flag;
  __shared__ int seen, value;
  int t = threadIdx.x;
  if (t == 0) flag = 0;
  __syncthreads();
  if (t < 32) {
    for (bool done = false; !done; __syncwarp()) {
      if (t == 0) seen = flag;
      __syncwarp();
      done = seen;
    }
    __threadfence_block();
    out[t] = value + t;
  }
  if (t == 40) {
    value = 700;
    __threadfence_block();
    flag = 1;
  }
}

int main() {
  global_lock<<<1, 96>>>();
  show("global lock", 1);
  global_flag<<<1, 128>>>();
  show("global flag", 128);
  byte_flags_in_call<<<1, 96>>>();
  show("byte flags", 96);
  relayed<<<1, 64>>>();
  show("relayed", 32);
}
