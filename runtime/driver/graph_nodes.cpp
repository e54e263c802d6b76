// The driver API: the nodes of graphs that structures describe.
#include "runtime/core/context_lifetime.h"
#include "runtime/core/graph_calls.h"
#include "runtime/core/registry.h"
#include "runtime/driver/call.h"
#include "runtime/driver/copies.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

Work launch_work(const CUDA_KERNEL_NODE_PARAMS* launch) {
  const CUDA_KERNEL_NODE_PARAMS& p = deref(launch);
  Function& function = registry().find_function(p.func != nullptr ? static_cast<const void*>(p.func) : p.kern);
  Context* context = function.program.home();
  if (context == nullptr) context = p.func == nullptr && p.ctx != nullptr ? &find_context(p.ctx) : &current_context();
  const LaunchShape shape = {
      {p.gridDimX, p.gridDimY, p.gridDimZ}, {p.blockDimX, p.blockDimY, p.blockDimZ}, p.sharedMemBytes};
  return make_launch(*context, function, shape, p.kernelParams, p.extra);
}

Work work_for(CUgraphNodeParams* parameters) {
  switch (deref(parameters).type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      return launch_work(&parameters->kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
      return copy_for(&parameters->memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET:
      return fill_work(as<const cudaMemsetParams*>(&parameters->memset));
    case CU_GRAPH_NODE_TYPE_HOST:
      return host_work(as<const cudaHostNodeParams*>(&parameters->host));
    case CU_GRAPH_NODE_TYPE_GRAPH:
      return child_work(parameters->graph.graph);
    case CU_GRAPH_NODE_TYPE_EMPTY:
      return Nothing();
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
      return EventWait{Events::get(parameters->eventWait.event)};
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
      return EventRecord{Events::get(parameters->eventRecord.event)};
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      return allocation_work(as<cudaMemAllocNodeParams*>(&parameters->alloc));
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
      return release_work(pointer_at(parameters->free.dptr));
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
      break;
  }
  fail(cudaErrorNotSupported);
}

// As in CUDA, these are settled when they are added.
Work replacement_for(CUgraphNodeParams* parameters) {
  require(deref(parameters).type != CU_GRAPH_NODE_TYPE_MEM_ALLOC && parameters->type != CU_GRAPH_NODE_TYPE_MEM_FREE);
  return work_for(parameters);
}

CUmemorytype memory_type_of(const Place& place) {
  return place.residence == Residence::Device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
}

}  // namespace

CUresult cuGraphAddKernelNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                                 const CUDA_KERNEL_NODE_PARAMS* launch) {
  return call([&] { add_node({node, graph, dependencies, count}, launch_work(launch)); });
}

CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* launch) {
  return call([&] { set_work(node, launch_work(launch)); });
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue* value) {
  return call(set_launch_attribute, node, as<cudaLaunchAttributeID>(attribute),
              as<const cudaLaunchAttributeValue*>(value));
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* launch) {
  return call([&] { set_work_in(exec, node, launch_work(launch)); });
}

CUresult cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch) {
  return call([&] {
    const auto [function, grid, block, shared_bytes, arguments, extra] = launch_of(node);
    deref(launch) = {as<CUfunction>(function),
                     grid.x,
                     grid.y,
                     grid.z,
                     block.x,
                     block.y,
                     block.z,
                     shared_bytes,
                     arguments,
                     extra,
                     nullptr,
                     nullptr};
  });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMCPY3D* copy, CUcontext /*context*/) {
  return call([&] { add_node({node, graph, dependencies, count}, copy_for(copy)); });
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* copy) {
  return call([&] { set_work(node, copy_for(copy)); });
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_MEMCPY3D* copy,
                                        CUcontext /*context*/) {
  return call([&] { set_work_in(exec, node, copy_for(copy)); });
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* box) {
  return call([&] {
    const Copy& copy = work_of<Copy>(node);
    deref(box) = {};
    box->srcMemoryType = memory_type_of(copy.source);
    box->srcHost = copy.source.start;
    box->srcDevice = address_of(copy.source.start);
    box->srcPitch = copy.source.pitch;
    box->srcHeight = rows_per_slice(copy.source, copy.extent);
    box->dstMemoryType = memory_type_of(copy.destination);
    box->dstHost = copy.destination.start;
    box->dstDevice = address_of(copy.destination.start);
    box->dstPitch = copy.destination.pitch;
    box->dstHeight = rows_per_slice(copy.destination, copy.extent);
    box->WidthInBytes = copy.extent.width;
    box->Height = copy.extent.height;
    box->Depth = copy.extent.depth;
  });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext /*context*/) {
  return call([&] { add_node({node, graph, dependencies, count}, fill_work(as<const cudaMemsetParams*>(fill))); });
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* fill) {
  return call([&] { set_work(node, fill_work(as<const cudaMemsetParams*>(fill))); });
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* fill,
                                        CUcontext /*context*/) {
  return call([&] { set_work_in(exec, node, fill_work(as<const cudaMemsetParams*>(fill))); });
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* fill) {
  return answer(as<cudaMemsetParams*>(fill), fill_of, node);
}

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                            const CUDA_HOST_NODE_PARAMS* host) {
  return call([&] { add_node({node, graph, dependencies, count}, host_work(as<const cudaHostNodeParams*>(host))); });
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* host) {
  return call([&] { set_work(node, host_work(as<const cudaHostNodeParams*>(host))); });
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* host) {
  return call([&] { set_work_in(exec, node, host_work(as<const cudaHostNodeParams*>(host))); });
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* host) {
  return answer(as<cudaHostNodeParams*>(host), work_of<cudaHostNodeParams>, node);
}

CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                                CUDA_MEM_ALLOC_NODE_PARAMS* parameters) {
  return call(
      [&] { add_node({node, graph, dependencies, count}, allocation_work(as<cudaMemAllocNodeParams*>(parameters))); });
}

CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                               CUdeviceptr address) {
  return call([&] { add_node({node, graph, dependencies, count}, release_work(pointer_at(address))); });
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* address) {
  return answer(address, [&] { return address_of(work_of<MemoryRelease>(node).allocation.start); });
}

CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                        CUgraphNodeParams* parameters) {
  return call([&] {
    const NewNode where = {node, graph, dependencies, count};
    if (deref(parameters).type == CU_GRAPH_NODE_TYPE_GRAPH) return add_child_node(where, parameters->graph.graph);
    if (parameters->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
      return add_conditional_node(where, as<cudaConditionalNodeParams*>(&parameters->conditional));
    add_node(where, work_for(parameters));
  });
}

CUresult cuGraphAddNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                           const CUgraphEdgeData* /*edges*/, size_t count, CUgraphNodeParams* parameters) {
  return cuGraphAddNode(node, graph, dependencies, count, parameters);
}

// Every GPU can reach a condition.
CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph, CUcontext context,
                                        unsigned value_at_launch, unsigned flags) {
  return answer(handle, [&] {
    find_context(context);
    return create_condition(graph, value_at_launch, flags);
  });
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* parameters) {
  return call([&] {
    require(deref(parameters).type != CU_GRAPH_NODE_TYPE_GRAPH, cudaErrorNotSupported);
    set_work(node, replacement_for(parameters));
  });
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams* parameters) {
  return call([&] { set_work_in(exec, node, replacement_for(parameters)); });
}
