// Many blocks with 160 KiB of shared memory reach it through calls, pointers to functions, atomics and PTX.
#include "../show.h"

extern __shared__ int cells[];
constexpr int kWords = 40 << 10;

__device__ __noinline__ int at_end(int index) { return cells[kWords - 1 - index]; }
__device__ __noinline__ int at_start(int index) { return cells[index] + 1; }
__device__ __noinline__ void put(int *where, int value) { *where = value + __isShared(where); }

__global__ void spread(int stride) {
  __shared__ float total;
  __shared__ int pairs[2][64];
  int t = threadIdx.x, own, value;
  if (t == 0) total = 0;
  put(t % 2 ? cells + t : cells + kWords - 1 - t, t + blockIdx.x);
  put(t % 2 ? cells + kWords - 1 - t : cells + t, t * 3);
  put(&own, t);
  cells[20000 + t * stride] = pairs[0][t] = t * t;
  pairs[1][t] = -t;
  __syncthreads();
  if (t >= 50) return;
  atomicAdd(&total, (float)t);
  atomicMax(cells + 20000, t + 7);
  __syncthreads();
  unsigned address = __cvta_generic_to_shared(cells + 20000 + (49 - t) * stride);
  asm volatile("ld.shared.u32 %0, [%1];" : "=r"(value) : "r"(address) : "memory");
  value += (t % 3 ? at_end : at_start)(63 - t) + pairs[0][63 - t] + pairs[1][63 - t] + own + (int)total;
  atomicAdd(out + t, value);
}

__global__ void uses_none() { out[threadIdx.x] = threadIdx.x; }

int main() {
  printf("opt in %d\n", (int)cudaFuncSetAttribute(spread, cudaFuncAttributeMaxDynamicSharedMemorySize, kWords * 4));
  printf("too much %d\n", (int)cudaFuncSetAttribute(spread, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  cudaGetLastError();
  spread<<<200, 64, kWords * 4>>>(100);
  show("spread", 64);
  cudaFuncSetAttribute(uses_none, cudaFuncAttributeMaxDynamicSharedMemorySize, kWords * 4);
  uses_none<<<2, 64, kWords * 4>>>();
  show("uses none", 64);
}
