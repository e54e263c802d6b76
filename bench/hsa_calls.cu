// Counts what each common operation asks of HSA when it stands between two kernels, beside what HIP's source shows.
// `make bench-calls` runs it on the stand-in for ROCr.
#include <array>
#include <cstdio>
#include <functional>

#include "tests/card/scenario.h"
#include "tests/card/stand_in.h"

namespace {

constexpr int kRounds = 100;
constexpr size_t kMebibyte = 1 << 20;
constexpr size_t kLargeBytes = 16 * kMebibyte;

__global__ void nothing() {}

__global__ void hold(const volatile int* flag) {
  while (*flag == 0) __nanosleep(100);
}

// Read from clr of October 2024, in rocvirtual.cpp and rocblit.cpp.
struct HipCost {
  int packets;
  int copies;
  int waits;
  int signals;

  // A packet takes an index, reads the queue's twice and rings; a signal is looked at and then set.
  int least_calls() const { return 4 * packets + 2 * signals + copies + waits; }
};

// An operation that does not wait is measured while the GPU is held up, so that nothing before it has ended.
enum class Gpu { HeldUp, Running };

struct Operation {
  const char* name;
  Gpu gpu;
  HipCost hip;
  std::function<cudaError_t()> call;
};

using Counts = std::array<double, 4>;  // calls, packets, copies by an engine, waits

Counts counts_so_far() {
  const auto count = [](const char* what) { return static_cast<double>(stand_in().count(what)); };
  return {count(""), count("packets"), count("amd_memory_async_copy") + count("amd_memory_async_copy_rect"),
          count("waits")};
}

class Bench {
 public:
  Bench() {
    CUDA(cudaMallocHost(&flag_, sizeof *flag_));
    CUDA(cudaStreamCreateWithFlags(&other_, cudaStreamNonBlocking));
    CUDA(cudaEventCreate(&pending));
  }

  // Of one round: a launch and then the operation. The first pass loads code and fills the pools.
  Counts measure(const Operation& operation) {
    run(operation);
    return run(operation);
  }

  cudaEvent_t pending = nullptr;  // In another stream, which is held up too.

 private:
  Counts run(const Operation& operation) {
    __atomic_store_n(flag_, operation.gpu == Gpu::HeldUp ? 0 : 1, __ATOMIC_RELEASE);
    hold<<<1, 1, 0, other_>>>(flag_);
    CUDA(cudaEventRecord(pending, other_));
    hold<<<1, 1>>>(flag_);
    CUDA(operation.call());
    const Counts before = counts_so_far();
    for (int round = 0; round < kRounds; ++round) {
      nothing<<<1, 1>>>();
      CUDA(operation.call());
    }
    Counts counts = counts_so_far();
    __atomic_store_n(flag_, 1, __ATOMIC_RELEASE);
    CUDA(cudaDeviceSynchronize());
    for (size_t index = 0; index < counts.size(); ++index) counts[index] = (counts[index] - before[index]) / kRounds;
    return counts;
  }

  int* flag_ = nullptr;
  cudaStream_t other_ = nullptr;
};

void print_row(const char* name, const Counts& ours, const HipCost& hip) {
  std::printf("| %s | %.0f / %d | %.0f / %d | %.0f / %d | %.0f / %d |\n", name, ours[0], hip.least_calls(), ours[1],
              hip.packets, ours[2], hip.copies, ours[3], hip.waits);
}

}  // namespace

int main() {
  static char pageable[kLargeBytes];
  char* pinned = nullptr;
  char* device = nullptr;
  cudaEvent_t event = nullptr;
  CUDA(cudaMallocHost(&pinned, kMebibyte));
  CUDA(cudaMalloc(&device, kLargeBytes));
  CUDA(cudaEventCreate(&event));
  Bench bench;
  constexpr cudaMemcpyKind kAny = cudaMemcpyDefault;
  const Operation operations[] = {
      {"`cudaEventRecord`", Gpu::HeldUp, {1, 0, 0, 1}, [&] { return cudaEventRecord(event); }},
      {"`cudaStreamWaitEvent`", Gpu::HeldUp, {1, 0, 0, 1}, [&] { return cudaStreamWaitEvent(nullptr, bench.pending); }},
      {"`cudaStreamSynchronize`", Gpu::Running, {1, 0, 1, 1}, [&] { return cudaStreamSynchronize(nullptr); }},
      {"`cudaMemsetAsync`", Gpu::HeldUp, {1, 0, 0, 0}, [&] { return cudaMemsetAsync(device, 0, 4096); }},
      {"`cudaMemset2DAsync`", Gpu::HeldUp, {1, 0, 0, 0}, [&] { return cudaMemset2DAsync(device, 512, 0, 100, 100); }},
      {"`cudaMemcpyAsync` within the GPU",
       Gpu::HeldUp,
       {1, 0, 0, 0},
       [&] { return cudaMemcpyAsync(device, device + 4096, 4096, kAny); }},
      {"`cudaMemcpyAsync`, 64 bytes, pinned",
       Gpu::HeldUp,
       {2, 1, 0, 2},
       [&] { return cudaMemcpyAsync(device, pinned, 64, kAny); }},
      {"`cudaMemcpyAsync`, 1 MiB, pinned",
       Gpu::HeldUp,
       {2, 1, 0, 2},
       [&] { return cudaMemcpyAsync(device, pinned, kMebibyte, kAny); }},
      {"`cudaMemcpy2DAsync`, 1,000 rows, pinned",
       Gpu::HeldUp,
       {2, 1, 0, 2},
       [&] { return cudaMemcpy2DAsync(device, 512, pinned, 400, 400, 1000, kAny); }},
      {"`cudaMemcpy`, 4 bytes, from pageable",
       Gpu::Running,
       {1, 1, 1, 2},
       [&] { return cudaMemcpy(device, pageable, 4, kAny); }},
      {"`cudaMemcpy`, 4 bytes, to pageable",
       Gpu::Running,
       {1, 1, 2, 2},
       [&] { return cudaMemcpy(pageable, device, 4, kAny); }},
      {"`cudaMemcpy`, 16 MiB, from pageable",
       Gpu::Running,
       {1, 4, 4, 5},
       [&] { return cudaMemcpy(device, pageable, kLargeBytes, kAny); }},
  };
  std::printf("| wavecc / HIP | HSA calls | Packets | DMA copies | Host waits |\n|---|---|---|---|---|\n");
  const Counts launch = bench.measure({"", Gpu::HeldUp, {}, [] { return cudaSuccess; }});
  print_row("A launch", launch, {1, 0, 0, 0});
  for (const Operation& operation : operations) {
    Counts counts = bench.measure(operation);
    for (size_t index = 0; index < counts.size(); ++index) counts[index] -= launch[index];
    print_row(operation.name, counts, operation.hip);
  }
}
