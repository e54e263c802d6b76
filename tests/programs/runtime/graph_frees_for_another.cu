// A graph may free another's allocation, and may be built while that is not allocated.
#include "../show.h"

__global__ void fill(int* memory, int value) { memory[threadIdx.x] = value + threadIdx.x; }
__global__ void keep(const int* memory) { out[threadIdx.x] = memory[threadIdx.x]; }

cudaGraphExec_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t instance = nullptr;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphDestroy(graph);
  return instance;
}

int main() {
  for (const bool captures : {false, true}) {
    cudaStream_t stream;
    int* memory;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&memory, 32 * sizeof(int), stream);
    fill<<<1, 32, 0, stream>>>(memory, 100 + captures);
    const cudaGraphExec_t allocates = end_capture(stream);
    cudaGraphLaunch(allocates, stream);
    printf("freed in the stream: %d\n", cudaFreeAsync(memory, stream));

    cudaGraphExec_t frees;
    if (captures) {
      cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
      printf("captured: %d\n", cudaFreeAsync(memory, stream));
      frees = end_capture(stream);
    } else {
      cudaGraph_t graph;
      cudaGraphNode_t node;
      cudaGraphCreate(&graph, 0);
      printf("within it: %d\n", cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, memory + 1));
      printf("added: %d\n", cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, memory));
      cudaGraphInstantiate(&frees, graph, 0);
    }
    for (int round = 0; round < 2; ++round) {
      printf("launched: %d", cudaGraphLaunch(allocates, stream));
      keep<<<1, 32, 0, stream>>>(memory);
      printf(" %d\n", cudaGraphLaunch(frees, stream));
      show("kept", 32);
    }
  }
}
