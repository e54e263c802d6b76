// Graph nodes that copy to and from variables, and the calls on graphics resources, which programs link whether or not
// they register one.
#include <cstdio>

__device__ int first[4], second[4];

static void report(const char* what, cudaError_t status) { printf("%s: %s\n", what, cudaGetErrorName(status)); }

__global__ void add() { second[threadIdx.x] += first[threadIdx.x] + 100; }

int main() {
  const int source[] = {1, 2, 3, 4};
  int result[4] = {};
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t in, kernel, out, refused;
  cudaGraphCreate(&graph, 0);
  report("to", cudaGraphAddMemcpyNodeToSymbol(&in, graph, nullptr, 0, first, source, 16, 0, cudaMemcpyHostToDevice));
  const cudaKernelNodeParams launch = {(void*)add, dim3(1), dim3(4)};
  cudaGraphAddKernelNode(&kernel, graph, &in, 1, &launch);
  report("from", cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &kernel, 1, result, second, 16, 0, cudaMemcpyDefault));
  report("past the end",
         cudaGraphAddMemcpyNodeToSymbol(&refused, graph, nullptr, 0, first, source, 16, 4, cudaMemcpyHostToDevice));
  report("no variable",
         cudaGraphAddMemcpyNodeToSymbol(&refused, graph, nullptr, 0, result, source, 4, 0, cudaMemcpyHostToDevice));
  report("set to", cudaGraphMemcpyNodeSetParamsToSymbol(in, first, source, 8, 8, cudaMemcpyHostToDevice));
  report("set from", cudaGraphMemcpyNodeSetParamsFromSymbol(out, result, second, 12, 4, cudaMemcpyDeviceToHost));
  cudaGraphInstantiate(&exec, graph, 0);
  for (int round = 0; round < 2; ++round) {
    cudaGraphLaunch(exec, nullptr);
    cudaDeviceSynchronize();
    printf("%d %d %d %d\n", result[0], result[1], result[2], result[3]);
    report("update to", cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, in, first, source + 2, 8, 0, cudaMemcpyHostToDevice));
    report("update from",
           cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, out, result, second, 12, 0, cudaMemcpyDeviceToHost));
  }
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);

  cudaGraphicsResource_t resource = nullptr;
  void* pointer;
  size_t size;
  cudaArray_t array;
  cudaMipmappedArray_t levels;
  report("map", cudaGraphicsMapResources(1, &resource));
  report("map none", cudaGraphicsMapResources(0, &resource));
  report("map no list", cudaGraphicsMapResources(1, nullptr));
  report("unmap", cudaGraphicsUnmapResources(1, &resource));
  report("unmap none", cudaGraphicsUnmapResources(0, &resource));
  report("flags", cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsReadOnly));
  report("pointer", cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
  report("array", cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
  report("levels", cudaGraphicsResourceGetMappedMipmappedArray(&levels, resource));
  report("unregister", cudaGraphicsUnregisterResource(resource));
}
