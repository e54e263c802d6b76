// A context has its own variables, limits and default stream, and its memory and handles end with it.
// flags: -lcuda -lnvrtc
#include <thread>

#include "steps.h"

__device__ int counter = 10;
__global__ void count() { ++counter; }

int counter_now() {
  int value = -1;
  MUST(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

int main() {
  CUcontext primary, first, second, found;
  CUdevice device = -1;
  CUdeviceptr memory, base;
  size_t size;
  unsigned flags = 99;
  int active = 99;
  STEP(cuCtxGetCurrent(&found));
  STEP(cuDeviceGet(&device, 0));
  MUST(cuInit(0));
  STEP(cuCtxGetDevice(&device));
  STEP(cuCtxSynchronize());
  STEP(cuStreamSynchronize(nullptr));
  STEP(cuMemGetInfo(&size, &size));
  STEP(cuMemFree(0));
  STEP(cuCtxPushCurrent(nullptr));
  STEP(cuCtxDestroy(nullptr));
  STEP(cuCtxSetCurrent(nullptr));
  STEP(cuDevicePrimaryCtxRelease(0));
  STEP(cuDevicePrimaryCtxGetState(0, &flags, &active));
  printf("flags %u, active %d\n", flags, active);
  STEP(cudaGetDevice(&device));
  STEP(current() == nullptr);

  STEP(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
  STEP(cuDevicePrimaryCtxRetain(&primary, 0));
  STEP(cuDevicePrimaryCtxGetState(0, &flags, &active));
  printf("flags %u, active %d\n", flags, active);
  MUST(cuCtxPushCurrent(primary));
  MUST(cuMemAlloc(&memory, 64));
  STEP(cuCtxDestroy(primary));
  STEP(cuDevicePrimaryCtxRelease(0));
  STEP(cuDevicePrimaryCtxGetState(0, &flags, &active));
  printf("flags %u, active %d\n", flags, active);
  STEP(current() == primary);
  STEP(cuMemAlloc(&base, 64));
  STEP(cuDevicePrimaryCtxRetain(&found, 0));
  STEP(found == primary);
  STEP(cuMemGetAddressRange(&base, &size, memory));
  STEP(cuCtxPopCurrent(nullptr));

  // The runtime API makes the primary context current, but works in any other that is.
  count<<<1, 1>>>();
  STEP(current() == primary);
  MUST(cuCtxCreate(&first, nullptr, CU_CTX_SCHED_BLOCKING_SYNC, 0));
  STEP(cuCtxGetFlags(&flags));
  printf("flags %u\n", flags);
  for (int time = 0; time < 3; ++time) count<<<1, 1>>>();
  printf("in the first %d\n", counter_now());
  MUST(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4096));
  MUST(cuMemAlloc(&memory, 64));
  MUST(cuMemsetD32(memory, 7, 16));
  CUstream stream;
  CUevent event;
  MUST(cuStreamCreate(&stream, 0));
  MUST(cuEventCreate(&event, 0));
  MUST(cuCtxSynchronize());

  MUST(cuCtxCreate(&second, nullptr, 0, 0));
  printf("in the second %d\n", counter_now());
  MUST(cuCtxGetLimit(&size, CU_LIMIT_STACK_SIZE));
  printf("its stack %zu; the first's memory holds %d\n", size, read_at(memory));
  STEP(cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_CONTEXT, memory));
  STEP(found == first);
  STEP(cuStreamGetCtx(stream, &found));
  STEP(found == first);
  STEP(cuStreamGetCtx(nullptr, &found));
  STEP(found == second);
  STEP(cuEventRecord(event, nullptr));
  STEP(cuEventRecord(event, stream));
  STEP(cuStreamWaitEvent(nullptr, event, 0));
  unsigned long long first_id, second_id;
  STEP(cuCtxGetId(first, &first_id) | cuCtxGetId(nullptr, &second_id));
  STEP(first_id != second_id);
  STEP(cuCtxGetApiVersion(first, &flags));
  printf("version %u\n", flags);
  STEP(cuCtxEnablePeerAccess(second, 0));

  // Destroying one that is not the top leaves it on the stack, as a context that is no more.
  STEP(cuCtxDestroy(first));
  STEP(current() == second);
  STEP(cuMemGetAddressRange(&base, &size, memory));
  STEP(cuCtxPopCurrent(nullptr));
  STEP(current() == first);
  STEP(cuMemAlloc(&memory, 64));
  STEP(cudaMalloc((void**)&memory, 64));
  STEP(cudaGetLastError());
  STEP(cuCtxPopCurrent(nullptr));
  printf("in the primary %d\n", counter_now());

  MUST(cuCtxPushCurrent(second));
  STEP(cudaSetDevice(0));
  STEP(current() == primary);
  STEP(cuCtxPopCurrent(nullptr));
  STEP(current() == primary);
  std::thread([&] {
    STEP(current() == nullptr);
    STEP(cuCtxSetCurrent(second));
    STEP(cuMemAlloc(&memory, 64));
  }).join();

  STEP(cudaDeviceReset());
  STEP(current() == primary);
  STEP(cuDevicePrimaryCtxGetState(0, &flags, &active));
  printf("flags %u, active %d\n", flags, active);
  STEP(cuMemAlloc(&base, 64));
  printf("after the reset %d\n", counter_now());
  STEP(cuMemAlloc(&base, 64));
  STEP(cuMemGetAddressRange(&base, &size, memory));
  STEP(cuDevicePrimaryCtxReset(0));
  STEP(cuMemAlloc(&base, 64));
  printf("after the driver's reset %d\n", counter_now());

  // The driver API leaves the runtime API's last error alone.
  STEP(cuMemAlloc(nullptr, 64));
  STEP(cudaGetLastError());
  STEP(cuCtxCreate(&first, nullptr, 0, 99));
  STEP(cuCtxCreate(&first, nullptr, 0x1000, 0));
}
