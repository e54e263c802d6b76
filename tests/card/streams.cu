// Order, overlap and faults. A kernel that waits for a flag holds a stream back, so that nothing depends on timing.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "scenario.h"
#include "stand_in.h"

namespace {

constexpr size_t kBytes = 1 << 20;  // Enough for a DMA engine to be chosen.

__global__ void hold(const volatile int* flag) {
  while (*flag == 0) __nanosleep(100);
}

__global__ void step(int* value, int factor) { *value = *value * factor + 1; }
__global__ void trap() { __trap(); }

struct Rig {
  Rig() {
    CUDA(cudaMallocHost(&flag, sizeof *flag));
    CUDA(cudaMallocHost(&pinned, kBytes));
    CUDA(cudaMalloc(&device, kBytes));
    *flag = *pinned = 0;
    CUDA(cudaMemcpy(device, pinned, kBytes, cudaMemcpyHostToDevice));
    for (cudaStream_t* stream : {&first, &second}) CUDA(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
  }

  void open() const { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }
  void download(cudaStream_t stream) const { CUDA(cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDefault, stream)); }

  int* flag = nullptr;
  int* pinned = nullptr;
  int* device = nullptr;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
};

// All of it has reached the GPU before the first kernel ends, so no host thread can be between two launches.
void everything_is_a_packet() {
  const Rig rig;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  void* temporary = nullptr;
  for (cudaEvent_t* event : {&start, &stop}) CUDA(cudaEventCreate(event));
  CUDA(cudaMallocAsync(&temporary, 64, rig.first));
  hold<<<1, 1, 0, rig.first>>>(rig.flag);
  const long before = stand_in().count("packets");
  CUDA(cudaEventRecord(start, rig.first));
  CUDA(cudaMemsetAsync(rig.device, 1, 1, rig.first));
  CUDA(cudaFreeAsync(temporary, rig.first));
  step<<<1, 1, 0, rig.first>>>(rig.device, 10);
  CUDA(cudaEventRecord(stop, rig.first));
  CUDA(cudaStreamWaitEvent(rig.second, stop));
  step<<<1, 1, 0, rig.second>>>(rig.device, 10);
  const long copies = stand_in().count("amd_memory_async_copy");
  rig.download(rig.second);
  step<<<1, 1, 0, rig.second>>>(rig.device, 10);
  // Four kernels, two events, the marks for the free and the copy, and the waits for the event and the copy.
  EXPECT(stand_in().count("packets") - before == 10 && stand_in().count("amd_memory_async_copy") == copies + 1);
  float milliseconds = -1;
  EXPECT(cudaEventElapsedTime(&milliseconds, start, stop) == cudaErrorNotReady && *rig.pinned == 0);
  rig.open();
  CUDA(cudaStreamSynchronize(rig.second));
  CUDA(cudaEventElapsedTime(&milliseconds, start, stop));
  EXPECT(*rig.pinned == 111 && milliseconds > 0 && stand_in().count("amd_profiling_get_dispatch_time") == 2);
}

// The first stream's download is at the head of the engine, and waits for what the second does after its own.
void a_waiting_copy_holds_up_no_other() {
  const Rig rig;
  hold<<<1, 1, 0, rig.first>>>(rig.device + 1);
  rig.download(rig.first);
  rig.download(rig.second);
  step<<<1, 1, 0, rig.second>>>(rig.device, 0);
  rig.download(rig.second);
  CUDA(cudaStreamSynchronize(rig.second));
  int seen = 0;
  CUDA(cudaMemcpy(&seen, rig.device, sizeof seen, cudaMemcpyDeviceToHost));
  EXPECT(*rig.pinned == 1 && seen == 1 && cudaStreamQuery(rig.first) == cudaErrorNotReady);
  CUDA(cudaMemcpyAsync(rig.device + 1, rig.pinned, sizeof(int), cudaMemcpyHostToDevice, rig.second));
  CUDA(cudaStreamSynchronize(rig.first));
}

void a_page_fault_is_for_good() {
  const Rig rig;
  hold<<<1, 1, 0, rig.first>>>(rig.flag);
  step<<<1, 1, 0, rig.first>>>(nullptr, 1);
  const long copies = stand_in().count("amd_memory_async_copy");
  std::thread copier([&] {
    static int pageable[kBytes / sizeof(int)] = {7};
    EXPECT(cudaMemcpyAsync(pageable, rig.device, kBytes, cudaMemcpyDefault, rig.first) == cudaErrorIllegalAddress);
    EXPECT(pageable[0] == 7);
  });
  while (stand_in().count("amd_memory_async_copy") == copies) std::this_thread::yield();
  rig.open();
  copier.join();
  for (const int device : {0, 1}) {
    CUDA(cudaSetDevice(device));
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress && cudaDeviceReset() == cudaErrorIllegalAddress);
    void* memory = nullptr;
    EXPECT(cudaMalloc(&memory, 4) == cudaErrorIllegalAddress);
    trap<<<1, 1>>>();
    EXPECT(cudaGetLastError() == cudaErrorIllegalAddress);
  }
}

// The first fill loads the runtime's own kernels.
void a_page_fault_while_code_loads() {
  static const Rig rig;
  hold<<<1, 1, 0, rig.first>>>(rig.flag);
  step<<<1, 1, 0, rig.first>>>(nullptr, 1);
  stand_in().before_freezing = [] {
    rig.open();
    cudaStreamSynchronize(rig.first);
  };
  EXPECT(cudaMemsetAsync(rig.device, 0, 4, rig.second) == cudaErrorIllegalAddress);
}

// One kernel would never end, and a copy waits in the engine for a kernel that will never run.
void a_reset_recovers_from_a_trap() {
  for (int round = 0; round < 3; ++round) {
    const Rig rig;
    step<<<1, 1>>>(rig.device, 1);
    rig.download(nullptr);
    CUDA(cudaDeviceSynchronize());
    EXPECT(*rig.pinned == 1);
    hold<<<1, 1, 0, rig.second>>>(rig.device + 1);
    hold<<<1, 1, 0, rig.first>>>(rig.flag);
    trap<<<1, 1, 0, rig.first>>>();
    rig.download(rig.first);
    rig.open();
    EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
    CUDA(cudaDeviceReset());
  }
}

void a_forked_child_gets_errors_and_exits() {
  const Rig rig;
  hold<<<1, 1, 0, cudaStreamPerThread>>>(rig.flag);
  const pid_t child = fork();
  if (child == 0) {
    EXPECT(cudaStreamSynchronize(rig.first) == cudaErrorInitializationError);
    EXPECT(cudaFree(rig.device) == cudaErrorInitializationError);
    std::exit(0);
  }
  int status = -1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
  rig.open();
  CUDA(cudaDeviceSynchronize());
}

}  // namespace

int main(int /*count*/, char** arguments) {
  return run_scenario(arguments[1],
                      {SCENARIO(everything_is_a_packet), SCENARIO(a_waiting_copy_holds_up_no_other),
                       SCENARIO(a_page_fault_is_for_good), SCENARIO(a_page_fault_while_code_loads),
                       SCENARIO(a_reset_recovers_from_a_trap), SCENARIO(a_forked_child_gets_errors_and_exits)});
}
