// Eight threads make 100,000 launches and copies while streams, events and allocations come and go. `make stress` runs
// this under ThreadSanitizer and LeakSanitizer.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

#include "cuda.h"
#include "cuda_runtime.h"
#include "tests/common/peer_compiler.h"

#define ASSERT_CUDA(...) ASSERT_EQ((__VA_ARGS__), cudaSuccess)

namespace wavecc {
namespace {

constexpr unsigned kThreads = 8;
constexpr unsigned kRounds = 250;
constexpr unsigned kLaunchesPerRound = 50;
constexpr size_t kPinnedBytes = 128 << 10;

void launch_and_count(CUfunction add, unsigned* total, cudaStream_t stream, std::mt19937& random, unsigned& expected) {
  for (unsigned launch = 0; launch < kLaunchesPerRound / 2; ++launch) {
    unsigned amount = random() % 100;
    void* arguments[] = {static_cast<void*>(&total), &amount};
    ASSERT_CUDA(cudaLaunchKernel(add, 1, 1, arguments, 0, stream));
    expected += amount;
  }
}

// The total goes to the host and back: by an engine if the allocation is large, and through pageable memory.
void copy_there_and_back(unsigned* total, size_t size, unsigned* pinned, cudaStream_t stream, std::mt19937& random) {
  size = std::min(size, kPinnedBytes);
  if (random() % 4 == 0) {
    std::vector<std::byte> pageable(size);
    ASSERT_CUDA(cudaMemcpyAsync(pageable.data(), total, size, cudaMemcpyDeviceToHost, stream));
    ASSERT_CUDA(cudaMemsetAsync(total, 1, sizeof *total, stream));
    ASSERT_CUDA(cudaMemcpyAsync(total, pageable.data(), size, cudaMemcpyHostToDevice, stream));
    return;
  }
  ASSERT_CUDA(cudaMemcpyAsync(pinned, total, size, cudaMemcpyDeviceToHost, stream));
  ASSERT_CUDA(cudaMemsetAsync(total, 1, sizeof *total, stream));
  ASSERT_CUDA(cudaMemcpyAsync(total, pinned, size, cudaMemcpyHostToDevice, stream));
}

// Half of the launches go to a fresh stream, and the rest to one that must wait for it.
void run_round(CUfunction add, std::mt19937& random) {
  cudaStream_t first = nullptr;
  cudaStream_t second = random() % 4 == 0 ? cudaStreamLegacy : cudaStreamPerThread;
  cudaEvent_t event = nullptr;
  unsigned* total = nullptr;
  unsigned* result = nullptr;
  unsigned expected = 0;
  ASSERT_CUDA(cudaStreamCreateWithFlags(&first, random() % 2));
  ASSERT_CUDA(cudaEventCreate(&event));
  ASSERT_CUDA(cudaMallocHost(&result, kPinnedBytes));
  const size_t size = sizeof *total << random() % 21;
  const bool is_ordered = random() % 2 == 0;
  ASSERT_CUDA(is_ordered ? cudaMallocAsync(&total, size, first) : cudaMalloc(&total, size));
  ASSERT_CUDA(cudaMemsetAsync(total, 0, sizeof *total, first));
  launch_and_count(add, total, first, random, expected);
  copy_there_and_back(total, size, result, first, random);
  ASSERT_CUDA(cudaEventRecord(event, first));
  ASSERT_CUDA(cudaStreamDestroy(first));
  ASSERT_CUDA(cudaStreamWaitEvent(second, event));
  ASSERT_CUDA(cudaEventDestroy(event));
  launch_and_count(add, total, second, random, expected);
  ASSERT_CUDA(cudaMemcpyAsync(result, total, sizeof *total, cudaMemcpyDeviceToHost, second));
  ASSERT_CUDA(cudaLaunchHostFunc(second, [](void* value) { ++*static_cast<unsigned*>(value); }, result));
  ASSERT_CUDA(is_ordered ? cudaFreeAsync(total, second) : cudaFree(total));
  ASSERT_CUDA(cudaStreamSynchronize(second));
  ASSERT_EQ(*result, expected + 1);
  ASSERT_CUDA(cudaFreeHost(result));
}

TEST(Stress, ManyThreadsGetTheirOwnResultsAndLeaveNothingBehind) {
  setenv("WAVECC_DEVICE", "emu:gfx1100", 1);
  CUmodule module = nullptr;
  CUfunction add = nullptr;
  ASSERT_CUDA(cudaFree(nullptr));
  ASSERT_EQ(cuModuleLoadData(&module, testing::compile_with_clang("tests/stress/kernels.cu", "gfx1100").data()),
            CUDA_SUCCESS);
  ASSERT_EQ(cuModuleGetFunction(&add, module, "add"), CUDA_SUCCESS);

  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (unsigned seed = 0; seed < kThreads; ++seed) {
    threads.emplace_back([=] {
      std::mt19937 random(seed);
      for (unsigned round = 0; round < kRounds && !HasFailure(); ++round) run_round(add, random);
    });
  }
  for (std::thread& thread : threads) thread.join();

  size_t available = 0;
  size_t total = 0;
  ASSERT_CUDA(cudaDeviceSynchronize());
  ASSERT_CUDA(cudaDeviceGraphMemTrim(0));
  ASSERT_CUDA(cudaMemGetInfo(&available, &total));
  EXPECT_EQ(available, total);
  EXPECT_EQ(cuModuleUnload(module), CUDA_SUCCESS);
}

}  // namespace
}  // namespace wavecc
