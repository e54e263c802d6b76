// The runtime API: the nodes of graphs that structures describe.
#include "runtime/core/graph_calls.h"
#include "runtime/core/registry.h"
#include "runtime/core/thread_state.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

namespace {

Work launch_work(const cudaKernelNodeParams* launch) {
  Function& function = registry().find_function(deref(launch).func);
  return make_launch(current_context(), function, {launch->gridDim, launch->blockDim, launch->sharedMemBytes},
                     launch->kernelParams, launch->extra);
}

// Of the kinds of node whose parameters may change.
Work replacement_for(const cudaGraphNodeParams* parameters) {
  switch (deref(parameters).type) {
    case cudaGraphNodeTypeKernel:
      return launch_work(&parameters->kernel);
    case cudaGraphNodeTypeMemcpy:
      return make_copy(parameters->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fill_work(&parameters->memset);
    case cudaGraphNodeTypeHost:
      return host_work(&parameters->host);
    case cudaGraphNodeTypeGraph:
      return child_work(parameters->graph.graph);
    case cudaGraphNodeTypeEmpty:
      return Nothing();
    case cudaGraphNodeTypeWaitEvent:
      return EventWait{Events::get(parameters->eventWait.event)};
    case cudaGraphNodeTypeEventRecord:
      return EventRecord{Events::get(parameters->eventRecord.event)};
    default:
      fail(cudaErrorInvalidValue);
  }
}

void add_described_node(const NewNode& where, cudaGraphNodeParams* parameters) {
  switch (deref(parameters).type) {
    case cudaGraphNodeTypeGraph:
      return add_child_node(where, parameters->graph.graph);
    case cudaGraphNodeTypeConditional:
      return add_conditional_node(where, &parameters->conditional);
    case cudaGraphNodeTypeMemAlloc:
      return add_node(where, allocation_work(&parameters->alloc));
    case cudaGraphNodeTypeMemFree:
      return add_node(where, release_work(parameters->free.dptr));
    default:
      return add_node(where, replacement_for(parameters));
  }
}

cudaPitchedPtr pointer_to(const Place& place, const cudaExtent& extent) {
  return {place.start, place.pitch, extent.width, rows_per_slice(place, extent)};
}

}  // namespace

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaKernelNodeParams* launch) {
  return call([&] { add_node({node, graph, dependencies, count}, launch_work(launch)); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
  return call([&] { set_work(node, launch_work(launch)); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return call(set_launch_attribute, node, attribute, value);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return call([&] { set_work_in(exec, node, launch_work(launch)); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* launch) {
  return call([&] {
    deref(launch) = launch_of(node);
    if (const void* stub = work_of<KernelLaunch>(node).function->stub) launch->func = const_cast<void*>(stub);
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemcpy3DParms* copy) {
  return call([&] { add_node({node, graph, dependencies, count}, make_copy(deref(copy))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return call([&] { set_work(node, make_copy(deref(copy))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return call([&] { set_work_in(exec, node, make_copy(deref(copy))); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return call([&] {
    const Copy& copy = work_of<Copy>(node);
    deref(parameters) = {nullptr,     {},       pointer_to(copy.source, copy.extent),
                         nullptr,     {},       pointer_to(copy.destination, copy.extent),
                         copy.extent, copy.kind};
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t count, void* dst, const void* src, size_t size, cudaMemcpyKind kind) {
  return call([&] { add_node({node, graph, dependencies, count}, make_copy(dst, src, size, kind)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* dst, const void* src, size_t size,
                                           cudaMemcpyKind kind) {
  return call([&] { set_work(node, make_copy(dst, src, size, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void* dst, const void* src,
                                               size_t size, cudaMemcpyKind kind) {
  return call([&] { set_work_in(exec, node, make_copy(dst, src, size, kind)); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemsetParams* fill) {
  return call([&] { add_node({node, graph, dependencies, count}, fill_work(fill)); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return call([&] { set_work(node, fill_work(fill)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return call([&] { set_work_in(exec, node, fill_work(fill)); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* fill) {
  return answer(fill, fill_of, node);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                 size_t count, const cudaHostNodeParams* host) {
  return call([&] { add_node({node, graph, dependencies, count}, host_work(host)); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* host) {
  return call([&] { set_work(node, host_work(host)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaHostNodeParams* host) {
  return call([&] { set_work_in(exec, node, host_work(host)); });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* host) {
  return answer(host, work_of<cudaHostNodeParams>, node);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t count, cudaMemAllocNodeParams* parameters) {
  return call([&] { add_node({node, graph, dependencies, count}, allocation_work(parameters)); });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                    size_t count, void* pointer) {
  return call([&] { add_node({node, graph, dependencies, count}, release_work(pointer)); });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                             size_t count, cudaGraphNodeParams* parameters) {
  return call(add_described_node, NewNode{node, graph, dependencies, count}, parameters);
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                const cudaGraphEdgeData* /*edges*/, size_t count, cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, dependencies, count, parameters);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return call([&] {
    require(deref(parameters).type != cudaGraphNodeTypeGraph, cudaErrorNotSupported);
    set_work(node, replacement_for(parameters));
  });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return call([&] { set_work_in(exec, node, replacement_for(parameters)); });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned value_at_launch, unsigned flags) {
  return answer(handle, create_condition, graph, value_at_launch, flags);
}
