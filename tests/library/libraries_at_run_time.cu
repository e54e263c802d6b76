// flags: -lnvrtc
// NVRTC finds the system's CUB and libcu++, and compiles them without the host's standard headers.
#include <cuda.h>
#include <nvrtc.h>

#include <vector>

static const char kSource[] = R"(
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
extern "C" __global__ void add_ranks(cuda::atomic<int, cuda::thread_scope_device>* total) {
  using Reduce = cub::BlockReduce<int, 96>;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(threadIdx.x);
  if (threadIdx.x == 0) total->fetch_add(sum);
})";

int main() {
  nvrtcProgram program;
  size_t size = 0;
  nvrtcCreateProgram(&program, kSource, "add_ranks.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(program, 0, nullptr) != NVRTC_SUCCESS) {
    nvrtcGetProgramLogSize(program, &size);
    std::vector<char> log(size);
    nvrtcGetProgramLog(program, log.data());
    fputs(log.data(), stderr);
    return 1;
  }
  nvrtcGetCUBINSize(program, &size);
  std::vector<char> code(size);
  nvrtcGetCUBIN(program, code.data());

  int* total = nullptr;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  CUmodule module;
  CUfunction kernel;
  void* arguments[] = {&total};
  cuModuleLoadData(&module, code.data());
  cuModuleGetFunction(&kernel, module, "add_ranks");
  cuLaunchKernel(kernel, 3, 1, 1, 96, 1, 1, 0, nullptr, arguments, nullptr);
  cudaDeviceSynchronize();
  puts(*total == 3 * (96 * 95 / 2) ? "ok" : "wrong");
}
