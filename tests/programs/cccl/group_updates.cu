// Cooperative groups' collectives that end in an atomic, scans over several warps, and barriers in two steps.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>
#include <cuda/atomic>

namespace cg = cooperative_groups;
using Counter = cuda::atomic<int, cuda::thread_scope_device>;

constexpr int kThreads = 128;
constexpr int kRows = 6;
constexpr int kCounters = 6;

// Only one group works on the counters, so the order of updates is fixed.
template <class Group>
__device__ void collect(const Group& group, Counter* counters, int* plain, int* out) {
  const int value = threadIdx.x * 7 % 13 - 3;
  out[0 * kThreads] = cg::inclusive_scan(group, value);
  out[1 * kThreads] = cg::exclusive_scan(group, value);
  out[2 * kThreads] = cg::inclusive_scan(group, value, cg::greater<int>());
  out[3 * kThreads] = cg::inclusive_scan_update(group, counters[0], value);
  out[4 * kThreads] = cg::exclusive_scan_update(group, counters[1], value);
  out[5 * kThreads] = cg::inclusive_scan_update(group, counters[2], value, cg::bit_xor<int>());
  cg::reduce_update_async(group, counters[3], value, cg::plus<int>());
  cg::reduce_update_async(group, counters[4], value, cg::less<int>());
  cg::reduce_store_async(group, counters[5], value, cg::greater<int>());
  cg::reduce_store_async(group, plain, value, cg::plus<int>());
}

__global__ void in_groups(int kind, Counter* counters, int* plain, int* out) {
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const auto wide = cg::tiled_partition<64>(block);
  const cg::coalesced_group thirds = cg::binary_partition<32>(warp, threadIdx.x % 3 == 0);
  out += threadIdx.x;
  if (kind == 0 && threadIdx.x / 8 == 5) collect(cg::tiled_partition<8>(warp), counters, plain, out);
  if (kind == 1 && threadIdx.x / 32 == 1) collect(warp, counters, plain, out);
  if (kind == 2 && threadIdx.x / 32 == 2 && threadIdx.x % 3 == 0) collect(thirds, counters, plain, out);
  if (kind == 3 && threadIdx.x >= 64) collect(wide, counters, plain, out);
}

__global__ void in_two_steps(int* values) {
  __shared__ int words[kThreads];
  const cg::grid_group grid = cg::this_grid();
  const cg::thread_block block = cg::this_thread_block();
  values[grid.thread_rank()] = grid.thread_rank();
  auto token = grid.barrier_arrive();
  words[threadIdx.x] = 1000 * threadIdx.x;
  block.barrier_wait(block.barrier_arrive());
  grid.barrier_wait(static_cast<decltype(token)&&>(token));
  const int other = values[grid.size() - 1 - grid.thread_rank()];
  grid.sync();
  values[grid.thread_rank()] = other + words[kThreads - 1 - threadIdx.x];
}

int main() {
  Counter* counters;
  int *plain, *out;
  cudaMallocManaged(&counters, kCounters * sizeof(Counter));
  cudaMallocManaged(&plain, sizeof(int));
  cudaMallocManaged(&out, kRows * kThreads * sizeof(int));
  for (int kind = 0; kind < 4; ++kind) {
    for (int index = 0; index < kCounters; ++index) counters[index].store(100);
    for (int index = 0; index < kRows * kThreads; ++index) out[index] = 0;
    in_groups<<<1, kThreads>>>(kind, counters, plain, out);
    printf("%s:", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int row = 0; row < kRows; ++row) {
      int sum = 0;
      for (int thread = 0; thread < kThreads; ++thread) sum += (thread + 1) * out[row * kThreads + thread];
      printf(" %d", sum);
    }
    for (int index = 0; index < kCounters; ++index) printf(" %d", counters[index].load());
    printf(" %d\n", *plain);
  }
  void* arguments[] = {&out};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(in_two_steps), 3, kThreads, arguments);
  printf("%s:", cudaGetErrorName(cudaDeviceSynchronize()));
  printf(" %d %d %d\n", out[0], out[200], out[3 * kThreads - 1]);
  cudaFree(counters);
  cudaFree(plain);
  cudaFree(out);
}
