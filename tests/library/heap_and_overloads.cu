// The heap under contention and exhaustion, the types that math overloads give, and the rarer intrinsics.
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include <type_traits>

#include "self_check.h"

namespace cg = cooperative_groups;

__global__ void churn() {
  const unsigned self = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned turn = 0; turn < 6; ++turn) {
    const unsigned count = 1 + (self * 7 + turn * 13) % 60;
    volatile unsigned* block = new unsigned[count];
    EXPECT(block != nullptr);
    for (unsigned index = 0; index < count; ++index) block[index] = self;
    __syncthreads();
    for (unsigned index = 0; index < count; ++index) EXPECT(block[index] == self);
    delete[] block;
  }
}

// Once everything is cut into large blocks, small ones must come from those.
__global__ void exhaust() {
  void* list = nullptr;
  int count = 0;
  while (void* block = malloc(1 << 18)) *static_cast<void**>(block) = list, list = block, ++count;
  EXPECT(count >= 28 && count <= 32);
  while (list != nullptr) {
    void* next = *static_cast<void**>(list);
    free(list);
    list = next;
  }
  for (int index = 0; index < 20; ++index) EXPECT(malloc(100000) != nullptr);
  EXPECT(malloc(~size_t(0)) == nullptr);
}

__global__ void overloads(int two) {
  const float single = two;
  EXPECT(std::is_same_v<decltype(sqrt(single)), float> && std::is_same_v<decltype(std::sqrt(two)), double>);
  EXPECT(std::is_same_v<decltype(pow(single, single)), float> && std::is_same_v<decltype(pow(single, two)), double>);
  EXPECT(std::is_same_v<decltype(fmax(single, 1.0)), double> && std::is_same_v<decltype(std::abs(single)), float>);
  EXPECT(pow(10, two + 1) == 1000 && powf(two, 10) == 1024 && log2(4.0 * two) == 3 && log10(500.0 * two) == 3);
  EXPECT(tgamma(3.0 * two) == 120 && cbrt(13.5 * two) == 3 && !isnan(two) && ilogb(two) == 1);
  EXPECT(fabs(jn(5, two) / 0.007039629755871685 - 1) < 1e-14 && fabs(jn(two, 10) / 0.2546303136851206 - 1) < 1e-14);
  EXPECT(fabs(yn(3, two) / -1.1277837768404277 - 1) < 1e-14);
  int quotient;
  EXPECT(remquo(-7.0, two, &quotient) == 1 && quotient == -4);
}

__global__ void intrinsics(unsigned pattern, const int* numbers) {
  EXPECT(__fns(pattern, 0, 2) == 5 && __fns(pattern, 31, -1) == 7 && __fns(pattern, 6, 3) == ~0u);
  EXPECT(__vavgs4(0xff01ff7f, 0x0000fe7f + pattern - 0xb0) == 0xff01fe7f &&
         __vabs2(0x8000ff00 + pattern) == 0x80000050);
  EXPECT(__builtin_bswap64(pattern) == 0xb0ul << 56 && __builtin_ctzll(pattern * 1ul << 32) == 36);
  bool high, low;
  EXPECT(__vibmax_s16x2(0xffff0000 + pattern, 0x00010002, &high, &low) == 0x000100b0 && !high && low);
  EXPECT(__viaddmin_s32_relu(pattern, -200, 5) == 0 && __vimax3_u32(1, pattern, 2) == pattern);

  __shared__ int copied[40];
  const cg::thread_block block = cg::this_thread_block();
  EXPECT(__isShared(copied) && __isGlobal(numbers) && !__isShared(numbers));
  cg::memcpy_async(block, copied, numbers, sizeof copied);
  cg::wait(block);
  __shared__ int2 pairs[64];
  __pipeline_memcpy_async(&pairs[threadIdx.x], numbers + 6, 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  EXPECT(pairs[threadIdx.x].x == 36 && pairs[threadIdx.x].y == 0);
  EXPECT(copied[39 - threadIdx.x % 40] == __ldcg(numbers + 39 - threadIdx.x % 40));

  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  const cg::coalesced_group third = cg::labeled_partition(tile, tile.thread_rank() % 3);
  EXPECT(third.meta_group_size() == 3 && third.meta_group_rank() == tile.thread_rank() % 3);
  EXPECT(third.ballot(third.thread_rank() != 1) == (1u << third.size()) - 3);
  EXPECT(cg::reduce(third, 1, cg::plus<int>()) == third.size());
  EXPECT(cg::invoke_one_broadcast(tile, [] { return threadIdx.x; }) == threadIdx.x / 16 * 16);
}

__global__ void wide_tiles() {
  __shared__ cg::block_tile_memory<256> memory;
  const auto half = cg::tiled_partition<128>(cg::this_thread_block(memory));
  const auto quarter = cg::tiled_partition<64>(half);
  for (unsigned turn = 0; turn <= half.meta_group_rank(); ++turn) {
    EXPECT(cg::reduce(half, 0.5 * half.thread_rank(), cg::plus<double>()) == 32 * 127);
    EXPECT(quarter.shfl(threadIdx.x, 37) == threadIdx.x / 64 * 64 + 37);
    EXPECT(quarter.any(threadIdx.x == 100) == (threadIdx.x / 64 == 1));
  }
}

int main() {
  int* numbers;
  EXPECT(cudaMallocManaged(&numbers, 40 * sizeof *numbers) == cudaSuccess);
  for (int index = 0; index < 40; ++index) numbers[index] = index * index;
  churn<<<4, 96>>>();
  exhaust<<<1, 1>>>();
  overloads<<<1, 1>>>(2);
  intrinsics<<<1, 64>>>(0xb0, numbers);
  wide_tiles<<<2, 256>>>();
  return verdict();
}
