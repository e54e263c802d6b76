// The runtime API: building, inspecting and running graphs.
#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "runtime/core/graph.h"
#include "runtime/core/registry.h"
#include "runtime/core/runtime.h"

using namespace wavecc;
using namespace wavecc::core;

namespace {

Node& node_in(const Graph& graph, cudaGraphNode_t handle) {
  Node& node = *Nodes::get(handle);
  require(node.graph == &graph);
  return node;
}

bool depends_on(const Node& node, const Node& other) {
  return std::find(node.dependencies.begin(), node.dependencies.end(), &other) != node.dependencies.end();
}

void add_node(cudaGraphNode_t* result, cudaGraph_t handle, const cudaGraphNode_t* dependencies, size_t count,
              Work work) {
  const std::shared_ptr<Graph> graph = Graphs::get(handle);
  require(result != nullptr && (dependencies != nullptr || count == 0));
  std::vector<Node*> nodes;
  for (cudaGraphNode_t dependency : std::span(dependencies, count)) nodes.push_back(&node_in(*graph, dependency));
  *result = handle_of(&graph->add(std::move(work), std::move(nodes)));
}

// With no array, says how many there are. Otherwise fills it, with nulls if there are too few.
void report(const std::vector<Node*>& nodes, cudaGraphNode_t* result, size_t* count) {
  const size_t room = result ? deref(count) : 0;
  for (size_t index = 0; index < room; ++index)
    result[index] = index < nodes.size() ? handle_of(nodes[index]) : nullptr;
  deref(count) = result ? std::min(room, nodes.size()) : nodes.size();
}

template <typename Predicate>
std::vector<Node*> nodes_where(const Graph& graph, Predicate predicate) {
  std::vector<Node*> nodes;
  for (const std::shared_ptr<Node>& node : graph.nodes())
    if (predicate(*node)) nodes.push_back(node.get());
  return nodes;
}

void set_edges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count, bool exist) {
  const std::shared_ptr<Graph> graph = Graphs::get(handle);
  require(count == 0 || (from != nullptr && to != nullptr));
  for (size_t index = 0; index < count; ++index) {
    Node& source = node_in(*graph, from[index]);
    Node& target = node_in(*graph, to[index]);
    require(&source != &target && depends_on(target, source) != exist);
    if (exist) target.dependencies.push_back(&source);
    if (!exist) std::erase(target.dependencies, &source);
  }
}

Work work_for(const cudaKernelNodeParams* launch) {
  Function& function = registry().find_function(deref(launch).func);
  return make_launch(current_context(), function, {launch->gridDim, launch->blockDim, launch->sharedMemBytes},
                     launch->kernelParams, launch->extra);
}

Work work_for(const cudaMemcpy3DParms* copy) { return make_copy(deref(copy)); }

Work work_for(const cudaMemsetParams* fill) {
  return make_fill(place_at(deref(fill).dst, fill->pitch), {fill->width * fill->elementSize, fill->height, 1},
                   fill->value, fill->elementSize);
}

Work work_for(const cudaHostNodeParams* host) {
  require(deref(host).fn != nullptr);
  return *host;
}

void replace(Work& work, Work replacement) {
  require(work.index() == replacement.index());
  work = std::move(replacement);
}

template <typename Kind>
Kind& work_of(cudaGraphNode_t node) {
  return deref(std::get_if<Kind>(&Nodes::get(node)->work));
}

ExecutableGraph::Step& step_of(cudaGraphExec_t exec, cudaGraphNode_t node) {
  return ExecutableGraphs::get(exec)->step_for(*Nodes::get(node));
}

template <typename Parameters>
cudaError_t add_node_with(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies, size_t count,
                          const Parameters* parameters) {
  return call([&] { add_node(node, graph, dependencies, count, work_for(parameters)); });
}

template <typename Parameters>
cudaError_t set_parameters(cudaGraphNode_t node, const Parameters* parameters) {
  return call([&] { replace(Nodes::get(node)->work, work_for(parameters)); });
}

template <typename Parameters>
cudaError_t set_parameters(cudaGraphExec_t exec, cudaGraphNode_t node, const Parameters* parameters) {
  return call([&] { replace(step_of(exec, node).work, work_for(parameters)); });
}

cudaPitchedPtr pointer_to(const Place& place, const cudaExtent& extent) {
  return {place.start, place.pitch, extent.width, place.slice_pitch ? place.slice_pitch / place.pitch : extent.height};
}

}  // namespace

// Building

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return call([&] {
    require(flags == 0);
    Graphs::add(graph, std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return call([&] { Graphs::add(clone, Graphs::get(graph)->clone()); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call([&] { Graphs::take(graph); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaKernelNodeParams* launch) {
  return add_node_with(node, graph, dependencies, count, launch);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemcpy3DParms* copy) {
  return add_node_with(node, graph, dependencies, count, copy);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t count, void* dst, const void* src, size_t size, cudaMemcpyKind kind) {
  return call([&] { add_node(node, graph, dependencies, count, make_copy(dst, src, size, kind)); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemsetParams* fill) {
  return add_node_with(node, graph, dependencies, count, fill);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                 size_t count, const cudaHostNodeParams* host) {
  return add_node_with(node, graph, dependencies, count, host);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                       size_t count, cudaGraph_t child) {
  return call([&] {
    add_node(node, graph, dependencies, count, ChildGraph{std::make_shared<ExecutableGraph>(*Graphs::get(child))});
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                  size_t count) {
  return call([&] { add_node(node, graph, dependencies, count, Nothing()); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                        size_t count, cudaEvent_t event) {
  return call([&] { add_node(node, graph, dependencies, count, EventRecord{Events::get(event)}); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                      size_t count, cudaEvent_t event) {
  return call([&] { add_node(node, graph, dependencies, count, EventWait{Events::get(event)}); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t count, cudaMemAllocNodeParams* parameters) {
  return call([&] {
    require(deref(parameters).bytesize != 0);
    const Allocation allocation = allocate_for_graph(parameters->poolProps.location.id, parameters->bytesize);
    parameters->dptr = allocation.start;
    add_node(node, graph, dependencies, count, MemoryAllocation{allocation});
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                    size_t count, void* pointer) {
  return call([&] {
    const std::optional<Allocation> allocation = runtime().memory().find(pointer);
    require(allocation && allocation->start == pointer && allocation->kind == MemoryKind::Device);
    add_node(node, graph, dependencies, count, MemoryRelease{*allocation});
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
  return call([&] {
    const std::shared_ptr<Node> node = Nodes::get(handle);
    node->graph->remove(*node);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     size_t count) {
  return call([&] { set_edges(graph, from, to, count, true); });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        size_t count) {
  return call([&] { set_edges(graph, from, to, count, false); });
}

// Inspecting and changing

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call([&] { report(nodes_where(*Graphs::get(graph), [](const Node&) { return true; }), nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call([&] {
    report(nodes_where(*Graphs::get(graph), [](const Node& node) { return node.dependencies.empty(); }), nodes, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t handle, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return call([&] {
    const std::shared_ptr<Graph> graph = Graphs::get(handle);
    require((from == nullptr) == (to == nullptr));
    std::vector<Node*> sources;
    std::vector<Node*> targets;
    for (const std::shared_ptr<Node>& node : graph->nodes()) {
      sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
      targets.resize(sources.size(), node.get());
    }
    size_t room = from ? deref(count) : 0;
    report(sources, from, &room);
    report(targets, to, count);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return call([&] { deref(type) = type_of(Nodes::get(node)->work); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return call([&] { report(Nodes::get(node)->dependencies, nodes, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t* nodes, size_t* count) {
  return call([&] {
    const std::shared_ptr<Node> node = Nodes::get(handle);
    report(nodes_where(*node->graph, [&](const Node& other) { return depends_on(other, *node); }), nodes, count);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t clone) {
  return call([&] {
    const uint64_t id = Nodes::get(original)->id;
    const std::vector<Node*> copies =
        nodes_where(*Graphs::get(clone), [&](const Node& node) { return node.original_id == id; });
    require(!copies.empty());
    deref(found) = handle_of(copies.front());
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return call([&] {
    auto& [function, launch, is_cooperative] = work_of<KernelLaunch>(node);
    std::vector<void*>& addresses = Nodes::get(node)->argument_addresses;
    addresses.clear();
    for (const elf::KernelArgument* parameter : function->on(current_context()).parameters)
      addresses.push_back(launch.parameters.data() + parameter->offset);
    const void* stub = function->stub;
    deref(parameters) = {stub ? const_cast<void*>(stub) : &registry().publish(*function),
                         {launch.grid[0], launch.grid[1], launch.grid[2]},
                         {launch.block[0], launch.block[1], launch.block[2]},
                         launch.dynamic_shared_bytes,
                         addresses.data(),
                         nullptr};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return call([&] {
    const Copy& copy = work_of<Copy>(node);
    deref(parameters) = {nullptr,     {},       pointer_to(copy.source, copy.extent),
                         nullptr,     {},       pointer_to(copy.destination, copy.extent),
                         copy.extent, copy.kind};
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return call([&] {
    const auto& [destination, extent, value, element_size] = work_of<Fill>(node);
    deref(parameters) = {destination.start, destination.pitch,           value,
                         element_size,      extent.width / element_size, extent.height};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* host) {
  return call([&] { deref(host) = work_of<cudaHostNodeParams>(node); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
  return set_parameters(node, launch);
}
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return set_parameters(node, copy);
}
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* dst, const void* src, size_t size,
                                           cudaMemcpyKind kind) {
  return call([&] { replace(Nodes::get(node)->work, make_copy(dst, src, size, kind)); });
}
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return set_parameters(node, fill);
}
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* host) {
  return set_parameters(node, host);
}

// Running

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
  return call([&] {
    require((flags & cudaGraphInstantiateFlagDeviceLaunch) == 0, cudaErrorNotSupported);
    ExecutableGraphs::add(exec, std::make_shared<ExecutableGraph>(*Graphs::get(graph)));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return call([&] { ExecutableGraphs::take(exec); });
}

// A graph is always ready to launch, so this only checks its arguments.
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return call([&] {
    ExecutableGraphs::get(exec);
    find_stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return call([&] { ExecutableGraphs::get(exec)->launch(find_stream(stream)); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return call([&] {
    deref(info) = {cudaGraphExecUpdateError, nullptr, nullptr};
    *info = ExecutableGraphs::get(exec)->update(*Graphs::get(graph));
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return set_parameters(exec, node, launch);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return set_parameters(exec, node, copy);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void* dst, const void* src,
                                               size_t size, cudaMemcpyKind kind) {
  return call([&] { replace(step_of(exec, node).work, make_copy(dst, src, size, kind)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return set_parameters(exec, node, fill);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaHostNodeParams* host) {
  return set_parameters(exec, node, host);
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned is_enabled) {
  return call([&] {
    ExecutableGraph::Step& step = step_of(exec, node);
    require(type_of(step.work) <= cudaGraphNodeTypeMemset);
    step.is_enabled = is_enabled != 0;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned* is_enabled) {
  return call([&] { deref(is_enabled) = step_of(exec, node).is_enabled; });
}
