// Ways of waiting that end only if the emulator's scheduler is fair. fairness_test.py runs them.
#include <cstdio>
#include <initializer_list>

__device__ int global_state[2], arrived, finished;
__device__ volatile unsigned spins;

__device__ __noinline__ bool try_lock(int* lock) { return atomicExch(lock, 1) == 0; }
__device__ __noinline__ void lock_in_call(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
}

enum Style { kTriesOnce, kSpins, kTriesInCall, kSpinsInCall };

// One thread of each warp keeps taking a lock, to see whether its turn has come. The last warp's comes first. An H200
// finishes most of these, and starves a warp in some.
template <Style kStyle>
__device__ void take_turn(int* lock, int* turn, int looks) {
  const int warp = threadIdx.x / 32;
  for (bool is_done = false; !is_done;) {
    if (kStyle == kTriesOnce && atomicCAS(lock, 0, 1) != 0) continue;
    while (kStyle == kSpins && (atomicOr(lock, 4) & 4) != 0) {
    }
    if (kStyle == kTriesInCall && !try_lock(lock)) continue;
    if (kStyle == kSpinsInCall) lock_in_call(lock);
    int seen = 0;
#pragma unroll 1
    for (int look = 0; look < looks; ++look) seen = atomicMax(turn, seen);
    is_done = seen == warp;
    if (is_done) atomicSub(turn, 1), atomicAdd(&finished, 1);
    __threadfence();
    atomicExch(lock, 0);
  }
}

template <Style kStyle, bool kInShared>
__global__ void take_turns(int looks) {
  __shared__ int shared_state[2];
  int* state = kInShared ? shared_state : global_state;
  if (threadIdx.x == 0) atomicExch(state, 0), atomicExch(state + 1, blockDim.x / 32 - 1);
  __syncthreads();
  if (threadIdx.x % 32 == 0) take_turn<kStyle>(state, state + 1, looks);
}

template <Style kStyle>
void run_turns() {
  for (const int looks : {1, 2, 3, 7, 15, 31, 63, 255}) {
    take_turns<kStyle, false><<<1, 256>>>(looks);
    take_turns<kStyle, true><<<1, 256>>>(looks);
  }
}

// The same among blocks, which hold the lock across barriers.
__global__ void blocks_take_turns(int barriers) {
  __shared__ bool has_lock, is_done;
  int* lock = global_state;
  int* turn = global_state + 1;
  do {
    __syncthreads();
    if (threadIdx.x == 0) {
      has_lock = atomicCAS(lock, 0, 1) == 0;
      is_done = has_lock && atomicAdd(turn, 0) == blockIdx.x;
    }
#pragma unroll 1
    for (int barrier = 0; barrier < barriers; ++barrier) __syncthreads();
    if (threadIdx.x == 0 && is_done) atomicSub(turn, 1), atomicAdd(&finished, 1);
    if (threadIdx.x == 0 && has_lock) atomicExch(lock, 0);
  } while (!is_done);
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
  run_turns<kTriesOnce>();
  run_turns<kSpins>();
  run_turns<kTriesInCall>();
  run_turns<kSpinsInCall>();
  for (const int barriers : {1, 2, 3, 4}) {
    const int state[] = {0, 7};
    cudaMemcpyToSymbol(global_state, state, sizeof state);
    blocks_take_turns<<<8, 128>>>(barriers);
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
