// Calls that libcu++ and CUTLASS make through typed pointers: a pointer's pool, and the attributes of a kernel's node.
// flags: -lcuda
#include <cooperative_groups.h>
#include <cuda.h>
#include <cudaTypedefs.h>

#include <cstdio>
#include <type_traits>

static_assert(std::is_same_v<PFN_cuGetProcAddress_v12000, decltype(cuGetProcAddress)*>);
static_assert(std::is_same_v<PFN_cuMemAlloc_v3020, decltype(cuMemAlloc)*>);
static_assert(std::is_same_v<PFN_cuTensorMapEncodeTiled_v12000, decltype(cuTensorMapEncodeTiled)*>);
static_assert(sizeof(CUtensorMap) == 128);

__global__ void swap_ends(int* values) {
  const int other = values[gridDim.x - 1 - blockIdx.x];
  cooperative_groups::this_grid().sync();
  values[blockIdx.x] = other;
}

void ask_for_pools() {
  void* found = nullptr;
  cuGetProcAddress("cuPointerGetAttribute", &found, 12000, CU_GET_PROC_ADDRESS_DEFAULT, nullptr);
  const auto get_attribute = reinterpret_cast<PFN_cuPointerGetAttribute_v4000>(found);
  void *plain, *pooled;
  cudaMalloc(&plain, 64);
  cudaMallocAsync(&pooled, 64, nullptr);
  CUmemoryPool usual;
  cuDeviceGetDefaultMemPool(&usual, 0);
  for (void* pointer : {plain, pooled}) {
    CUmemoryPool pool = nullptr;
    const CUresult result = get_attribute(&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, CUdeviceptr(pointer) + 8);
    printf("pool: %d, %s\n", result, pool == nullptr ? "none" : pool == usual ? "the default" : "another");
  }
  CUmemLocation host = {CU_MEM_LOCATION_TYPE_HOST, 0};
  CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_READ;
  const CUresult result = cuMemPoolGetAccess(&access, usual, &host);
  printf("from the host: %d, %d\n", result, access);
  cudaFreeAsync(pooled, nullptr);
  cudaFree(plain);
}

void make_a_node_cooperative() {
  int* values;
  cudaMallocManaged(&values, 4 * sizeof(int));
  void* arguments[] = {&values};
  cudaKernelNodeParams launch = {reinterpret_cast<void*>(swap_ends), 4, 1, 0, arguments, nullptr};
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  cudaKernelNodeAttrValue cooperative = {};
  cooperative.cooperative = 1;
  printf("cooperative: %d\n", cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeCooperative, &cooperative));
  CUkernelNodeAttrValue priority = {};
  printf("priority: %d\n", cuGraphKernelNodeSetAttribute(node, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &priority));
  for (const unsigned blocks : {4, 3}) {
    launch.gridDim = blocks;
    cudaGraphKernelNodeSetParams(node, &launch);
    for (int index = 0; index < 4; ++index) values[index] = index;
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, nullptr);
    printf("%s:", cudaGetErrorName(cudaDeviceSynchronize()));
    printf(" %d %d %d %d\n", values[0], values[1], values[2], values[3]);
    cudaGraphExecDestroy(exec);
  }
  cudaGraphDestroy(graph);
  cudaFree(values);
}

int main() {
  cudaFree(nullptr);
  ask_for_pools();
  make_a_node_cooperative();
}
