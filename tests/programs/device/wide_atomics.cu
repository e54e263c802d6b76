// Atomics on vectors and on 16 bytes, under contention within warps and between blocks.
#include <cstdio>

constexpr int kBlocks = 4, kThreads = 96, kAll = kBlocks * kThreads, kCells = 3;

// `check` follows from `count`, so that a torn pair shows.
struct alignas(16) Pair {
  unsigned long long count, check;
};

__host__ __device__ Pair pair_of(unsigned long long count) { return {count, count * 0x9e3779b97f4a7c15}; }

struct Memory {
  float2 twos[kCells];
  float4 fours[kCells], by_ptx;
  float seen[kAll];
  Pair counters[kCells], relay, taken[kAll], in_blocks[kBlocks];
  unsigned __int128 wide;
  unsigned torn;
};
__device__ Memory memory;

__global__ void add_vectors() {
  const int thread = blockIdx.x * kThreads + threadIdx.x, cell = thread % kCells;
  const float2 two = atomicAdd(&memory.twos[cell], make_float2(1, thread));
  const float4 four = thread % 2 ? atomicAdd(&memory.fours[cell], make_float4(0.5f, -1, thread, 2))
                                 : atomicAdd_system(&memory.fours[cell], {1, 2, 3, 2});
  memory.seen[thread] = two.x + four.w;
  float first, second;
  asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %2, %1};" ::"l"(&memory.by_ptx), "f"(1.0f), "f"(0.25f * cell) : "memory");
  asm volatile("atom.global.add.v2.f32 {%0, %1}, [%2], {%3, %3};" : "=f"(first), "=f"(second) : "l"(&memory.by_ptx.z), "f"(0.0f) : "memory");
  if (second > kAll || second != (int)second) atomicAdd(&memory.torn, 1);
}

__device__ Pair checked(Pair pair) {
  if (pair.check != pair_of(pair.count).check) atomicAdd(&memory.torn, 1);
  return pair;
}

template <class Swap>
__device__ void count_up(Swap swap) {
  Pair expected = {};
  for (Pair seen; (seen = checked(swap(expected, pair_of(expected.count + 1)))).count != expected.count;) expected = seen;
}

__global__ void compare_and_swap() {
  __shared__ Pair own;
  if (threadIdx.x == 0) own = {};
  __syncthreads();
  // A loop of compare-and-swaps takes trips by the square of its threads.
  if (threadIdx.x % 8 < 2) count_up([](Pair expected, Pair value) { return atomicCAS(&memory.counters[threadIdx.x % kCells], expected, value); });
  if (threadIdx.x % 8 == 3) count_up([](Pair expected, Pair value) { return atomicCAS_block(&own, expected, value); });
  __syncthreads();
  if (threadIdx.x == 0) memory.in_blocks[blockIdx.x] = own;
}

__global__ void exchange() {
  const int thread = blockIdx.x * kThreads + threadIdx.x;
  memory.taken[thread] = checked(atomicExch(&memory.relay, pair_of(thread + 1)));
  // The lanes are together again.
  if (__shfl_xor_sync(~0u, thread, 1) != (thread ^ 1)) atomicAdd(&memory.torn, 1);
}

// Each half counts in the comparison.
__global__ void compare_halves() {
  typedef unsigned __int128 Wide;
  const Wide start = (Wide)5 << 64 | 7;
  atomicExch_block(&memory.wide, start);
  if (atomicCAS(&memory.wide, start + 1, (Wide)1) != start || atomicCAS(&memory.wide, (Wide)7, (Wide)2) != start) ++memory.torn;
  atomicCAS(&memory.wide, start, start << 4);
}

int main() {
  add_vectors<<<kBlocks, kThreads>>>();
  compare_and_swap<<<kBlocks, kThreads>>>();
  exchange<<<kBlocks, kThreads>>>();
  compare_halves<<<1, 1>>>();
  static Memory host;
  printf("status %d\n", cudaMemcpyFromSymbol(&host, memory, sizeof host));
  for (int cell = 0; cell < kCells; ++cell) {
    const float4 four = host.fours[cell];
    printf("%g %g, %g %g %g %g, %llu\n", host.twos[cell].x, host.twos[cell].y, four.x, four.y, four.z, four.w, host.counters[cell].count);
  }
  printf("by PTX: %g %g %g %g\n", host.by_ptx.x, host.by_ptx.y, host.by_ptx.z, host.by_ptx.w);
  double seen = 0;
  int times_taken[kAll + 1] = {}, once = 0;
  for (int thread = 0; thread < kAll; ++thread) seen += host.seen[thread], ++times_taken[host.taken[thread].count];
  ++times_taken[host.relay.count];
  for (const int times : times_taken) once += times == 1;
  printf("old values add up to %g; %d pairs were taken once\n", seen, once);
  for (const Pair& pair : host.in_blocks) printf("%llu ", pair.count);
  printf("in blocks; wide %llx %llx; %u torn\n", (unsigned long long)(host.wide >> 64), (unsigned long long)host.wide, host.torn);
}
