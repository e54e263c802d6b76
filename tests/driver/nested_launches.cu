// Recursion, tail and fire-and-forget launches, streams and events, templates, and the rest of the device's runtime.
#include <cstdio>

__device__ int sums[64];
__device__ unsigned trace;

// Each node adds up its children once all their descendants have ended.
static __global__ void add_children(int node) { sums[node] = sums[2 * node] + sums[2 * node + 1]; }

__global__ void visit(int parent, int depth) {
  const int node = parent == 0 ? 1 : 2 * parent + threadIdx.x;
  if (depth == 0) {
    sums[node] = node * node;
    return;
  }
  add_children<<<1, 1, 0, cudaStreamTailLaunch>>>(node);
  visit<<<1, 8 >> 2, 0, cudaStreamFireAndForget>>>(node, depth - 1);
}

struct Mixed {
  char letter;
  double weight;
  short parts[3];
};

namespace {
template <typename T, int kScale>
__global__ void reverse(char tag, T* data, Mixed mixed, int shift = 5) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = kScale * staged[blockDim.x - 1 - threadIdx.x] + tag + mixed.weight + mixed.parts[2] + shift;
}
}  // namespace

__global__ void note(unsigned digit) { trace = trace * 10 + digit; }
__global__ void note() { trace = trace * 10 + 9; }
__global__ void note_twice(unsigned digit) { note<<<1, 1>>>(digit), note<<<1, 1, 0, cudaStreamTailLaunch>>>(digit + 1); }
__global__ void release(int* memory) { cudaFree(memory); }

__global__ void orchestrate(int* data) {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  note<<<1, 1, 0, cudaStreamTailLaunch>>>();
  note_twice<<<1, 1, 0, first>>>(1);
  cudaEventRecord(event, first), cudaStreamWaitEvent(second, event, 0);
  void (*pointer)(unsigned) = note;
  pointer<<<1, 1, 0, second>>>(3);
  cudaStreamDestroy(first), cudaStreamDestroy(second), cudaEventDestroy(event);

  int* spare;
  cudaMalloc(&spare, 8 * sizeof(int));
  for (int index = 0; index < 8; ++index) spare[index] = index;
  reverse<int, 2><<<dim3(1), 8, 8 * sizeof(int)>>>(1, spare, {'a', 10.5, {1, 2, 100}});
  cudaMemsetAsync(data, 1, 10 * sizeof(int));
  cudaMemcpyAsync(data + 1, spare, 8 * sizeof(int), cudaMemcpyDeviceToDevice);
  release<<<1, 1>>>(spare);
}

// An error belongs to its thread.
__global__ void fail_in_one_thread(int* data) {
  if (threadIdx.x == 1) note<<<0, 1>>>(7);
  __syncthreads();
  const int peeked = cudaPeekAtLastError(), taken = cudaGetLastError();
  data[threadIdx.x] = peeked * 10000 + taken * 100 + cudaGetLastError();
  if (taken != 0) printf("%s: %s\n", cudaGetErrorName(cudaError_t(taken)), cudaGetErrorString(cudaError_t(taken)));
}

int main() {
  int *data, host[10];
  size_t limit = 0;
  cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
  printf("limit %zu, set %d %d\n", limit, cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096),
         cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
  cudaGetLastError();
  cudaMalloc(&data, sizeof host);
  visit<<<1, 1>>>(0, 4);
  cudaMemcpyFromSymbol(host, sums, sizeof host);
  printf("tree %d %d %d\n", host[1], host[2], host[7]);

  for (int round = 0; round < 2; ++round) orchestrate<<<1, 1>>>(data);
  cudaMemcpyFromSymbol(host, trace, sizeof(int));
  printf("order %d\n", host[0]);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDefault);
  for (int value : host) printf(" %d", value);
  puts("");
  fail_in_one_thread<<<1, 3>>>(data);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDefault);
  printf("errors %d %d %d, status %d\n", host[0], host[1], host[2], cudaDeviceSynchronize());
}
