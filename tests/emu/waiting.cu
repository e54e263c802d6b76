// Ways of waiting that end only if the emulator's scheduler is fair. fairness_test.py runs them.
#include <cstdio>
#include <initializer_list>

__device__ int global_state[2], arrived, finished;
__device__ volatile unsigned spins;

// Warps keep taking a lock to see whether their turn has come. NVIDIA's GPUs can starve one of them too.
template <bool InShared>
__global__ void take_turns(int looks) {
  __shared__ int shared_state[2];
  int* lock = InShared ? shared_state : global_state;
  int* turn = lock + 1;
  if (threadIdx.x == 0) atomicExch(lock, 0), atomicExch(turn, blockDim.x / 32 - 1);
  __syncthreads();
  if (threadIdx.x % 32 != 0) return;
  const int warp = threadIdx.x / 32;
  for (bool is_done = false; !is_done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    int seen = 0;
#pragma unroll 1
    for (int look = 0; look < looks; ++look) seen = atomicMax(turn, seen);
    if (seen == warp) {
      atomicSub(turn, 1), atomicAdd(&finished, 1);
      is_done = true;
    }
    __threadfence();
    atomicExch(lock, 0);
  }
}

enum class Pause { OnClock, InScratch, Writing, OnClockWithPlainLoads };

// A barrier of the grid, whose loop spends most of its time between two looks.
__global__ void back_off(Pause pause) {
  if (threadIdx.x != 0) return;
  atomicAdd(&arrived, 1);
  while ((pause == Pause::OnClockWithPlainLoads ? arrived : atomicAdd(&arrived, 0)) < gridDim.x) {
    if (pause == Pause::InScratch) {
      for (volatile int trip = 0; trip < 100;) trip = trip + 1;
    } else if (pause == Pause::Writing) {
#pragma unroll 1
      for (int trip = 0; trip < 100; ++trip) spins = spins + 1;
    } else {
      for (const long long start = clock64(); clock64() - start < 2000;) {
      }
    }
    __threadfence();
  }
  atomicAdd(&finished, 1);
}

int main() {
  for (const int looks : {1, 2, 3, 7, 15, 31, 63, 255}) {
    take_turns<false><<<1, 256>>>(looks);
    take_turns<true><<<1, 256>>>(looks);
  }
  for (const Pause pause : {Pause::OnClock, Pause::InScratch, Pause::Writing, Pause::OnClockWithPlainLoads}) {
    int count = 0;
    cudaMemcpyToSymbol(arrived, &count, sizeof count);
    back_off<<<100, 64>>>(pause);
  }
  int count = 0;
  const int status = cudaMemcpyFromSymbol(&count, finished, sizeof count);
  printf("status %d, %d finished\n", status, count);
}
