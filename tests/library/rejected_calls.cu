// The code that each misuse of the runtime API gets, and whether cudaGetLastError repeats it.
#include <cstdio>

static void show(const char* call, cudaError_t returned) {
  printf("%s: %s, then %s\n", call, cudaGetErrorName(returned), cudaGetErrorName(cudaGetLastError()));
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__device__ int variable[4];

static int host[4], *device, *pinned;
static void* pointer;
static size_t size;

static void allocations() {
  SHOW(cudaMalloc(&pointer, 1ull << 50));
  SHOW(cudaMallocManaged(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 4, 7));
  SHOW(cudaHostAlloc(&pointer, 4, 99));
  SHOW(cudaFreeHost(device));
  SHOW(cudaHostRegister(host, 16, 0));
  SHOW(cudaHostRegister(host, 16, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaMallocPitch(&pointer, &size, 100, 3));
  printf("pitch %zu\n", size);
}

static void copies() {
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, pinned, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemcpy2D(device, 4, host, 4, 8, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 4, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol(variable, host, 4, 16));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol(variable, host, 4, 0, cudaMemcpyDeviceToHost));
}

static void devices_and_launches() {
  cudaFuncAttributes attributes;
  SHOW(cudaSetDevice(99));
  SHOW(cudaDeviceSetLimit(static_cast<cudaLimit>(99), 1));
  SHOW(cudaDeviceGetLimit(&size, static_cast<cudaLimit>(99)));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaLaunchKernel(nothing, 0, 1, nullptr));
  SHOW(cudaLaunchKernel(nothing, 1, dim3(1, 1, 65), nullptr));
  SHOW(cudaLaunchKernel(nothing, 1, 1, nullptr, 49153));
  SHOW(cudaLaunchKernel(bounded, 1, 65, nullptr));
  SHOW(cudaLaunchKernel(host, 1, 1, nullptr));
  SHOW(cudaFuncGetAttributes(&attributes, host));
}

static void streams() {
  cudaStream_t stream;
  cudaEvent_t event;
  cudaGraph_t graph;
  float time;
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaEventCreate(&event));
  SHOW(cudaEventElapsedTime(&time, event, event));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW(cudaEventRecord(event, stream));
  SHOW(cudaEventQuery(event));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaStreamEndCapture(stream, &graph));
}

int main() {
  SHOW(cudaMalloc(&device, 64));
  SHOW(cudaMallocHost(&pinned, 64));
  allocations();
  copies();
  devices_and_launches();
  streams();
}
