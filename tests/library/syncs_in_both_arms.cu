// Threads that took different arms of a branch meet at shuffles, votes and barriers, as they do from sm_70 on.
#include <cstdio>
#include <initializer_list>

constexpr unsigned kAll = ~0u;
constexpr int kThreads = 128;

__global__ void shuffles(unsigned* out) {
  const unsigned thread = threadIdx.x;
  unsigned long long value = thread * 0x100000003ull;
  if (thread % 3 == 0) {
    const unsigned kept = thread * thread;
    value = __shfl_xor_sync(kAll, value + 1, 1) + kept;
  } else if (thread % 3 == 1) {
    for (unsigned step = 0; step < thread % 5; ++step) value *= 3;
    value = __shfl_xor_sync(kAll, value, 2) * 5;
  } else {
    value = __shfl_xor_sync(kAll, ~value, 4) - thread;
  }
  out[thread] = value ^ value >> 32;
}

__global__ void votes(unsigned* out) {
  const unsigned thread = threadIdx.x, own = thread % 2 ? 0xaaaaaaaa : 0x55555555;
  if (thread % 2) {
    out[thread] = __ballot_sync(kAll, thread % 3 == 0);
    out[thread] += __ballot_sync(own, thread % 5 == 0);
  } else {
    out[thread] = ~__ballot_sync(kAll, thread % 7 == 0);
    out[thread] ^= __ballot_sync(own, thread % 4 == 0);
  }
}

__global__ void warp_barriers(unsigned* out) {
  __shared__ unsigned cells[kThreads];
  const unsigned thread = threadIdx.x;
  if (thread % 32 < 16) {
    cells[thread] = thread * 7;
    __syncwarp();
    out[thread] = cells[thread + 16];
  } else {
    cells[thread] = thread * thread;
    __syncwarp();
    out[thread] = cells[thread - 16] + 1;
  }
}

// The first warp shares a wave with the second on GFX9.
__global__ void block_barriers(unsigned* out) {
  __shared__ unsigned cells[kThreads];
  const unsigned thread = threadIdx.x;
  if (thread < 32) {
    cells[thread] = thread + 1000;
    __syncthreads();
    out[thread] = cells[thread + 32] + cells[thread + 96];
  } else {
    cells[thread] = thread * 3;
    __syncthreads();
    out[thread] = cells[thread % 32];
  }
}

// A loop's exit is no arm: the shuffle after it waits for the slowest thread.
__global__ void after_a_loop(unsigned* out) {
  unsigned value = threadIdx.x;
  for (unsigned trip = 0; trip < threadIdx.x % 4; ++trip)
    value += __shfl_xor_sync(0x11111111 * (0xe << trip & 0xf), value, 4);
  out[threadIdx.x] = __shfl_xor_sync(kAll, value, 3);
}

int main() {
  unsigned* out;
  if (cudaMallocManaged(&out, kThreads * sizeof *out) != cudaSuccess) return 1;
  for (void (*kernel)(unsigned*) : {shuffles, votes, warp_barriers, block_barriers, after_a_loop}) {
    kernel<<<1, kThreads>>>(out);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    unsigned hash = 0;
    for (int thread = 0; thread < kThreads; ++thread) hash = hash * 31 + out[thread];
    printf("%08x %08x %08x\n", out[0], out[33], hash);
  }
}
