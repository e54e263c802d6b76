// The ways by which a kernel may come to host or peer memory. Each scenario prints the errors of its steps.
#include <unistd.h>

#include <cstdint>
#include <vector>

#include "scenario.h"

namespace {

struct Holder {
  int* counter;
};

__device__ int* stored_counter;

__global__ void add(int* counter) { atomicAdd(counter, 1); }
__global__ void add_in_structure(Holder holder) { atomicAdd(holder.counter, 1); }
__global__ void add_through(int** table, int index) { atomicAdd(table[index], 1); }
__global__ void add_at_complement(uintptr_t complement) { atomicAdd(reinterpret_cast<int*>(~complement), 1); }
__global__ void store_address(int* counter) { stored_counter = counter; }
__global__ void add_to_stored() { atomicAdd(stored_counter, 1); }
__device__ __noinline__ void add_one(int* counter) { atomicAdd(counter, 1); }
__global__ void add_in_callee(int* counter) { add_one(counter); }

__global__ void count_in_shared(int* result) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) *result = count;
}

void print(cudaError_t error) {
  std::printf("%s ", cudaGetErrorName(error));
  cudaGetLastError();
  CUDA(cudaDeviceSynchronize());
}

template <typename T = int>
T* on_device(size_t count = 1) {
  T* memory = nullptr;
  CUDA(cudaMalloc(&memory, count * sizeof(T)));
  return memory;
}

int* pinned(size_t count = 2) {
  int* memory = nullptr;
  CUDA(cudaMallocHost(&memory, count * sizeof(int)));
  return memory;
}

void share_host_memory() {
  void* memory = nullptr;
  print(cudaMallocManaged(&memory, 1));
  print(cudaHostAlloc(&memory, 1, cudaHostAllocMapped));
  print(cudaHostGetDevicePointer(&memory, pinned(), 0));
}

void as_argument() {
  add<<<1, 1>>>(pinned() + 1);
  print(cudaGetLastError());
}

void registered() {
  static int counter;
  CUDA(cudaHostRegister(&counter, sizeof counter, cudaHostRegisterDefault));
  add<<<1, 1>>>(&counter);
  print(cudaGetLastError());
}

void in_a_structure() {
  add_in_structure<<<1, 1>>>({pinned()});
  print(cudaGetLastError());
}

void in_a_callee() {
  add_in_callee<<<1, 1>>>(pinned());
  print(cudaGetLastError());
}

void stored_by_a_kernel() {
  store_address<<<1, 1>>>(pinned());
  CUDA(cudaGetLastError());
  add_to_stored<<<1, 1>>>();
  print(cudaGetLastError());
}

void in_a_large_table() {
  constexpr int kEntries = 10000;
  std::vector<int*> table(kEntries);
  table.back() = pinned();
  int** copy = on_device<int*>(kEntries);
  CUDA(cudaMemcpyAsync(copy, table.data(), kEntries * sizeof(int*), cudaMemcpyHostToDevice));
  add_through<<<1, 1>>>(copy, kEntries - 1);
  print(cudaGetLastError());
}

void uploaded_after_the_graph_is_made() {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CUDA(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  add_to_stored<<<1, 1, 0, cudaStreamPerThread>>>();
  CUDA(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CUDA(cudaGraphInstantiate(&executable, graph, 0));
  int* counter = pinned() + 1;
  CUDA(cudaMemcpyToSymbol(stored_counter, &counter, sizeof counter));
  print(cudaGraphLaunch(executable, nullptr));
}

void add_at_encoded(int* counter) { add_at_complement<<<1, 1>>>(~reinterpret_cast<uintptr_t>(counter)); }
void print_outcome() { std::printf("%s ", cudaGetErrorName(cudaDeviceSynchronize())); }

void encoded() {
  add_at_encoded(pinned());
  print_outcome();
}

void encoded_and_registered() {
  static int counter;
  CUDA(cudaHostRegister(&counter, sizeof counter, cudaHostRegisterDefault));
  add_at_encoded(&counter);
  print_outcome();
}

// The second kernel makes the memory reachable, which must not happen before the first has run.
void encoded_and_then_shown() {
  int* counter = pinned();
  CUDA(cudaLaunchHostFunc(nullptr, [](void*) { usleep(50'000); }, nullptr));
  add_at_encoded(counter);
  store_address<<<1, 1>>>(counter);
  print_outcome();
}

void written_after_the_copy_is_enqueued() {
  static int** table;
  static int* counter;
  counter = pinned();
  CUDA(cudaMallocHost(&table, sizeof *table));
  *table = nullptr;
  int** copy = on_device<int*>();
  const auto write_table = [](void*) {
    usleep(50'000);
    *table = counter;
  };
  CUDA(cudaLaunchHostFunc(nullptr, write_table, nullptr));
  CUDA(cudaMemcpyAsync(copy, table, sizeof *table, cudaMemcpyHostToDevice));
  add_through<<<1, 1>>>(copy, 0);
  print_outcome();
}

// Copies of pinned memory happen in their turn, whether or not the GPU can reach it.
void fill_and_copy_in_order() {
  constexpr size_t kCount = 1 << 20;
  int* host = pinned(kCount);
  int* first = on_device(kCount);
  int* second = on_device(kCount);
  CUDA(cudaMemsetAsync(host, 1, kCount * sizeof(int)));
  CUDA(cudaMemcpyAsync(first, host, kCount * sizeof(int), cudaMemcpyHostToDevice));
  add<<<1, 2>>>(first);
  CUDA(cudaMemcpyAsync(host, first, sizeof(int), cudaMemcpyDeviceToHost));
  CUDA(cudaMemcpyAsync(second, host, kCount * sizeof(int), cudaMemcpyHostToDevice));
  CUDA(cudaMemsetAsync(host, 0, kCount * sizeof(int)));
  CUDA(cudaMemcpyAsync(host, second, kCount * sizeof(int), cudaMemcpyDeviceToHost));
  CUDA(cudaDeviceSynchronize());
  EXPECT(host[0] == 0x01010103 && host[kCount - 1] == 0x01010101);
}

void use_pinned_memory_safely() {
  constexpr size_t kCount = 1 << 16;
  int* host = pinned(kCount);
  int* device = on_device(kCount);
  for (size_t index = 0; index < kCount; ++index) host[index] = index;
  CUDA(cudaMemcpyAsync(device, host, kCount * sizeof(int), cudaMemcpyHostToDevice));
  add<<<1, 3>>>(device);
  CUDA(cudaMemcpy(host, device, sizeof(int), cudaMemcpyDeviceToHost));
  EXPECT(*host == 3);

  count_in_shared<<<1, 64>>>(host);
  CUDA(cudaDeviceSynchronize());
  EXPECT(*host == 64);

  CUDA(cudaFreeHost(host));
  pinned(kCount);  // at the same address, perhaps
  add<<<1, 1>>>(device);
  print(cudaGetLastError());
}

void reach_a_peer() {
  int* ours = on_device();
  CUDA(cudaSetDevice(1));
  int can = 0;
  CUDA(cudaDeviceCanAccessPeer(&can, 1, 0));
  std::printf("%d ", can);
  print(cudaDeviceEnablePeerAccess(0, 0));

  int* theirs = on_device();
  int value = 7;
  CUDA(cudaMemcpy(ours, &value, sizeof value, cudaMemcpyHostToDevice));
  CUDA(cudaMemcpyPeer(theirs, 1, ours, 0, sizeof value));
  add<<<1, 1>>>(theirs);
  CUDA(cudaMemcpy(&value, theirs, sizeof value, cudaMemcpyDeviceToHost));
  EXPECT(value == 8);
}

}  // namespace

int main(int /*count*/, char** arguments) {
  return run_scenario(arguments[1],
                      {SCENARIO(share_host_memory), SCENARIO(as_argument), SCENARIO(registered),
                       SCENARIO(in_a_structure), SCENARIO(in_a_callee), SCENARIO(stored_by_a_kernel),
                       SCENARIO(in_a_large_table), SCENARIO(uploaded_after_the_graph_is_made),
                       SCENARIO(encoded), SCENARIO(encoded_and_registered), SCENARIO(encoded_and_then_shown), SCENARIO(written_after_the_copy_is_enqueued), SCENARIO(fill_and_copy_in_order), SCENARIO(use_pinned_memory_safely), SCENARIO(reach_a_peer)});
}
