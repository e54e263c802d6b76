// Graphs through the driver API: packed arguments, updates, generic nodes, child graphs, events and captures.
// flags: -lcuda -lnvrtc
#include "steps.h"

const char* source = R"(extern "C" __global__ void add(int* cells, int amount) { cells[threadIdx.x] += amount; })";

struct Packed {
  CUdeviceptr cells;
  int amount;
};

void count_call(void* calls) { ++*(int*)calls; }

int main() {
  CUcontext context = start_in_own_context();
  CUmodule module;
  CUfunction add;
  MUST(cuModuleLoadData(&module, compile(source).data()));
  MUST(cuModuleGetFunction(&add, module, "add"));
  CUdeviceptr cells, copy, other;
  for (CUdeviceptr* memory : {&cells, &copy, &other}) MUST(cuMemAlloc(memory, 64) | cuMemsetD32(*memory, 0, 16));
  CUstream stream;
  MUST(cuStreamCreate(&stream, 0));

  CUgraph graph;
  CUgraphExec exec;
  CUgraphNode filling, adding, copying, calling;
  MUST(cuGraphCreate(&graph, 0));
  const CUDA_MEMSET_NODE_PARAMS fill = {cells, 0, 3, 4, 16, 1};
  STEP(cuGraphAddMemsetNode(&filling, graph, nullptr, 0, &fill, context));
  Packed packed = {cells, 4};
  size_t packed_size = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &packed_size, CU_LAUNCH_PARAM_END};
  CUDA_KERNEL_NODE_PARAMS launch = {add, 1, 1, 1, 16, 1, 1, 0, nullptr, extra};
  STEP(cuGraphAddKernelNode(&adding, graph, &filling, 1, &launch));
  CUDA_MEMCPY3D transfer = {};
  transfer.srcMemoryType = transfer.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  transfer.srcDevice = cells;
  transfer.dstDevice = copy;
  transfer.WidthInBytes = 64;
  transfer.Height = transfer.Depth = 1;
  STEP(cuGraphAddMemcpyNode(&copying, graph, &adding, 1, &transfer, context));
  int calls = 0;
  const CUDA_HOST_NODE_PARAMS host = {count_call, &calls};
  STEP(cuGraphAddHostNode(&calling, graph, nullptr, 0, &host));
  STEP(cuGraphAddDependencies(graph, &copying, &calling, nullptr, 1));
  STEP(cuGraphAddDependencies(graph, &copying, &calling, nullptr, 1));
  STEP(cuGraphInstantiate(&exec, graph, 0));
  const auto run = [&](const char* what) {
    MUST(cuGraphLaunch(exec, stream) | cuStreamSynchronize(stream));
    printf("%s: cells %d, copy %d, other %d, calls %d\n", what, read_at(cells, 15), read_at(copy), read_at(other), calls);
  };
  packed.amount = 50;
  run("as built");
  STEP(cuGraphExecKernelNodeSetParams(exec, adding, &launch));
  transfer.dstDevice = other;
  STEP(cuGraphExecMemcpyNodeSetParams(exec, copying, &transfer, context));
  run("with new parameters");
  STEP(cuGraphExecKernelNodeSetParams(exec, copying, &launch));
  STEP(cuGraphNodeSetEnabled(exec, filling, 0));
  run("without the fill");
  CUgraphExecUpdateResultInfo info;
  STEP(cuGraphExecUpdate(exec, graph, &info));
  run("updated");

  size_t count = 0;
  CUgraphNodeType type;
  CUDA_KERNEL_NODE_PARAMS launch_seen = {};
  CUDA_MEMCPY3D transfer_seen = {};
  CUDA_MEMSET_NODE_PARAMS fill_seen = {};
  STEP(cuGraphGetEdges(graph, nullptr, nullptr, nullptr, &count) | cuGraphNodeGetType(calling, &type));
  STEP(cuGraphKernelNodeGetParams(adding, &launch_seen) | cuGraphMemcpyNodeGetParams(copying, &transfer_seen));
  STEP(cuGraphMemsetNodeGetParams(filling, &fill_seen));
  printf("%zu edges, type %d, block %u, same function %d, copy of %zu to it %d, fill of %zu\n", count, type,
         launch_seen.blockDimX, launch_seen.func == add, transfer_seen.WidthInBytes, transfer_seen.dstDevice == copy,
         fill_seen.width);
  MUST(cuGraphExecDestroy(exec));

  // A child is a copy, which can be reached and changed through its node.
  CUgraph parent, child;
  CUgraphNode nested, recording, generic, in_child[4];
  CUevent event, event_seen;
  MUST(cuGraphCreate(&parent, 0) | cuEventCreate(&event, 0));
  STEP(cuGraphAddChildGraphNode(&nested, parent, nullptr, 0, graph) | cuGraphDestroy(graph));
  STEP(cuGraphChildGraphNodeGetGraph(nested, &child));
  count = 4;
  MUST(cuGraphGetRootNodes(child, in_child, &count));
  const CUDA_MEMSET_NODE_PARAMS larger = {cells, 0, 1000, 4, 16, 1};
  STEP(cuGraphMemsetNodeSetParams(in_child[0], &larger));
  STEP(cuGraphDestroy(child));
  CUgraphNodeParams parameters = {};
  parameters.type = CU_GRAPH_NODE_TYPE_KERNEL;
  parameters.kernel = {add, 1, 1, 1, 16, 1, 1, 0, nullptr, extra};
  STEP(cuGraphAddNode(&generic, parent, &nested, nullptr, 1, &parameters));
  STEP(cuGraphAddEventRecordNode(&recording, parent, &generic, 1, event));
  STEP(cuGraphEventRecordNodeGetEvent(recording, &event_seen));
  STEP(event_seen == event);
  STEP(cuGraphEventWaitNodeGetEvent(recording, &event_seen));
  CUDA_GRAPH_INSTANTIATE_PARAMS instantiation = {CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH};
  cuuint64_t flags = 0;
  STEP(cuGraphInstantiateWithParams(&exec, parent, &instantiation) | cuGraphExecGetFlags(exec, &flags));
  printf("result %d, flags %d\n", instantiation.result_out, (int)flags);
  run("nested");
  packed.amount = 7;
  STEP(cuGraphExecNodeSetParams(exec, generic, &parameters));
  run("generic update");
  MUST(cuGraphExecDestroy(exec));

  // Capturing into a graph that already has nodes.
  CUstreamCaptureStatus status;
  STEP(cuStreamBeginCaptureToGraph(stream, parent, &recording, nullptr, 1, CU_STREAM_CAPTURE_MODE_GLOBAL));
  STEP(cuMemcpyDtoDAsync(other, cells, 64, stream) | cuMemsetD8Async(copy, 1, 4, stream));
  const CUgraphNode* tail = nullptr;
  STEP(cuStreamGetCaptureInfo(stream, &status, nullptr, &graph, &tail, nullptr, &count));
  printf("status %d, same graph %d, tail of %zu\n", status, graph == parent, count);
  STEP(cuStreamEndCapture(stream, &graph));
  STEP(graph == parent);
  MUST(cuGraphGetNodes(parent, nullptr, &count) | cuGraphInstantiate(&exec, parent, 0));
  printf("%zu nodes\n", count);
  run("captured");

  // A user object lives for as long as a graph, or an instance of one, holds it.
  static int destroyed = 0;
  CUuserObject object;
  STEP(cuUserObjectCreate(&object, &destroyed, count_call, 2, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  STEP(cuGraphRetainUserObject(parent, object, 1, CU_GRAPH_USER_OBJECT_MOVE) | cuUserObjectRelease(object, 1));
  MUST(cuGraphExecDestroy(exec) | cuGraphInstantiate(&exec, parent, 0) | cuGraphDestroy(parent));
  run("after its graph");
  printf("destroyed %d\n", destroyed);
  MUST(cuGraphExecDestroy(exec) | cuCtxSynchronize());
  while (*(volatile int*)&destroyed == 0) {
  }
  printf("destroyed %d\n", destroyed);
}
