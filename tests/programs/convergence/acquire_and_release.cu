// Blocks hand a running sum on with st.release and ld.acquire, and threads share a lock built of atom.acquire.
#include "../show.h"

__device__ unsigned ready[16], lock, tickets;

__global__ void chain() {
  __shared__ unsigned place;
  if (threadIdx.x == 0) place = atomicAdd(&tickets, 1);
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned seen = place == 0; seen == 0;)
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(ready + place - 1) : "memory");
  out[place] = (place == 0 ? 0 : out[place - 1]) * 3 + 1;
  asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(ready + place) : "memory");
}

__global__ void count() {
  for (unsigned old = 1; old != 0;)
    asm volatile("atom.acquire.gpu.cas.b32 %0, [%1], 0, 1;" : "=r"(old) : "l"(&lock) : "memory");
  out[threadIdx.x % 4] += threadIdx.x;
  asm volatile("st.release.gpu.u32 [%0], 0;" ::"l"(&lock) : "memory");
}

int main() {
  chain<<<16, 64>>>();
  show("chain", 16);
  count<<<3, 96>>>();
  show("count", 4);
}
