// The threads of a warp contend for a lock whose functions ask not to be inlined.
#include <cstdio>

__device__ int lock, total;

__device__ __noinline__ void acquire(int* mutex) {
  while (atomicCAS(mutex, 0, 1) != 0) continue;
  __threadfence();
}

__device__ __noinline__ void release(int* mutex) {
  __threadfence();
  atomicExch(mutex, 0);
}

__global__ void add_up() {
  acquire(&lock);
  *(volatile int*)&total += threadIdx.x;
  release(&lock);
}

int main() {
  add_up<<<2, 64>>>();
  int sum = 0;
  if (cudaMemcpyFromSymbol(&sum, total, sizeof sum) != cudaSuccess) return 1;
  printf("%d\n", sum);
}
