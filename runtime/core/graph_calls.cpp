// Builds, inspects and runs graphs.
#include "runtime/core/graph_calls.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/core/kernel_calls.h"
#include "runtime/core/memory_pool.h"
#include "runtime/core/registry.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

bool depends_on(const Node& node, const Node& other) {
  return std::find(node.dependencies.begin(), node.dependencies.end(), &other) != node.dependencies.end();
}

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

void replace(Work& work, Work replacement) {
  require(work.index() == replacement.index());
  if (const auto* kernel = std::get_if<KernelLaunch>(&work); kernel != nullptr && kernel->is_cooperative)
    make_cooperative(current_context(), std::get<KernelLaunch>(replacement));
  work = std::move(replacement);
}

ExecutableGraph::Step& step_of(cudaGraphExec_t exec, cudaGraphNode_t node) {
  return ExecutableGraphs::get(exec)->step_for(*Nodes::get(node));
}

}  // namespace

Work host_work(const cudaHostNodeParams* host) {
  require(deref(host).fn != nullptr);
  return *host;
}

Work fill_work(const cudaMemsetParams* fill) {
  return make_fill(place_at(deref(fill).dst, fill->pitch), {fill->width * fill->elementSize, fill->height, 1},
                   fill->value, fill->elementSize);
}

Work allocation_work(cudaMemAllocNodeParams* parameters) {
  require(deref(parameters).bytesize != 0);
  const Allocation allocation = allocate_for_graph(parameters->poolProps.location.id, parameters->bytesize);
  parameters->dptr = allocation.start;
  return MemoryAllocation{allocation};
}

Work release_work(void* pointer) {
  std::optional<Allocation> allocation = find_graph_allocation(pointer);
  if (!allocation) allocation = runtime().memory().find(pointer);
  require(allocation && allocation->start == pointer && allocation->kind == MemoryKind::Device);
  return MemoryRelease{*allocation};
}

Work child_work(cudaGraph_t child) {
  const std::shared_ptr<Graph> graph = Graphs::get(child);
  require(!graph->has_conditions(), cudaErrorNotSupported);
  return ChildGraph{std::make_shared<ExecutableGraph>(*graph)};
}

void create_graph(cudaGraph_t* graph, unsigned flags) {
  require(flags == 0);
  Graphs::add(graph, std::make_shared<Graph>());
}

void clone_graph(cudaGraph_t* clone, cudaGraph_t graph) { Graphs::add(clone, Graphs::get(graph)->clone()); }

void destroy_graph(cudaGraph_t graph) {
  require(!Graphs::get(graph)->is_child);
  Graphs::take(graph);
}

void add_node(const NewNode& where, Work work) {
  const std::shared_ptr<Graph> graph = Graphs::get(where.graph);
  cudaGraphNode_t& result = deref(where.result);
  result = handle_of(&graph->add(std::move(work), graph->find(where.dependencies, where.count)));
}

void add_child_node(const NewNode& where, cudaGraph_t child) {
  const std::shared_ptr<Graph> graph = Graphs::get(where.graph);
  cudaGraphNode_t& result = deref(where.result);
  result = handle_of(&graph->add_child(*Graphs::get(child), graph->find(where.dependencies, where.count)));
}

cudaGraphConditionalHandle create_condition(cudaGraph_t handle, unsigned value_at_launch, unsigned flags) {
  require(flags <= cudaGraphCondAssignDefault);
  const std::shared_ptr<Graph> graph = Graphs::get(handle);
  require(!graph->is_child || graph->outer != nullptr, cudaErrorNotSupported);
  const std::optional<unsigned> value =
      flags == cudaGraphCondAssignDefault ? std::optional(value_at_launch) : std::nullopt;
  return graph->conditions.emplace_back(std::make_shared<Condition>(value))->handle();
}

void add_conditional_node(const NewNode& where, cudaConditionalNodeParams* parameters) {
  const std::shared_ptr<Graph> graph = Graphs::get(where.graph);
  cudaGraphNode_t& result = deref(where.result);
  Node& node = graph->add_conditional(*parameters, graph->find(where.dependencies, where.count));
  parameters->phGraph_out = node.body_handles.data();
  result = handle_of(&node);
}

void destroy_node(cudaGraphNode_t handle) {
  const std::shared_ptr<Node> node = Nodes::get(handle);
  node->graph->remove(*node);
}

void add_edges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count) {
  const std::shared_ptr<Graph> graph = Graphs::get(handle);
  const std::vector<Node*> sources = graph->find(from, count);
  const std::vector<Node*> targets = graph->find(to, count);
  for (size_t index = 0; index < count; ++index) {
    require(sources[index] != targets[index] && !depends_on(*targets[index], *sources[index]));
    targets[index]->dependencies.push_back(sources[index]);
  }
}

void remove_edges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count) {
  const std::shared_ptr<Graph> graph = Graphs::get(handle);
  const std::vector<Node*> sources = graph->find(from, count);
  const std::vector<Node*> targets = graph->find(to, count);
  for (size_t index = 0; index < count; ++index) require(std::erase(targets[index]->dependencies, sources[index]) != 0);
}

void list_nodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  report(nodes_where(*Graphs::get(graph), [](const Node&) { return true; }), nodes, count);
}

void list_root_nodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  report(nodes_where(*Graphs::get(graph), [](const Node& node) { return node.dependencies.empty(); }), nodes, count);
}

void list_edges(cudaGraph_t handle, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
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
}

void list_dependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  report(Nodes::get(node)->dependencies, nodes, count);
}

void list_dependents(cudaGraphNode_t handle, cudaGraphNode_t* nodes, size_t* count) {
  const std::shared_ptr<Node> node = Nodes::get(handle);
  report(nodes_where(*node->graph, [&](const Node& other) { return depends_on(other, *node); }), nodes, count);
}

void describe_plain_edges(cudaGraphEdgeData* edges, const size_t* count) {
  if (edges != nullptr) std::fill_n(edges, *count, cudaGraphEdgeData());
}

cudaGraphNode_t find_in_clone(cudaGraphNode_t original, cudaGraph_t clone) {
  const uint64_t id = Nodes::get(original)->id;
  const std::vector<Node*> copies =
      nodes_where(*Graphs::get(clone), [&](const Node& node) { return node.original_id == id; });
  require(!copies.empty());
  return handle_of(copies.front());
}

cudaKernelNodeParams launch_of(cudaGraphNode_t node) {
  KernelLaunch& kernel = work_of<KernelLaunch>(node);
  hsa::Launch& launch = kernel.launch;
  std::vector<void*>& addresses = Nodes::get(node)->argument_addresses;
  addresses.clear();
  for (const elf::KernelArgument* parameter : kernel.function->on(current_context()).parameters)
    addresses.push_back(launch.parameters.data() + parameter->offset);
  return {&registry().publish(*kernel.function),
          {launch.grid[0], launch.grid[1], launch.grid[2]},
          {launch.block[0], launch.block[1], launch.block[2]},
          launch.dynamic_shared_bytes,
          addresses.data(),
          nullptr};
}

cudaMemsetParams fill_of(cudaGraphNode_t node) {
  const Fill& fill = work_of<Fill>(node);
  return {fill.destination.start,
          fill.destination.pitch,
          fill.value,
          fill.element_size,
          fill.extent.width / fill.element_size,
          fill.extent.height};
}

cudaGraph_t child_of(cudaGraphNode_t node) {
  work_of<ChildGraph>(node);
  Graph* child = Nodes::get(node)->child.get();
  // A captured launch of an instantiated graph keeps only its steps.
  require(child != nullptr, cudaErrorNotSupported);
  return reinterpret_cast<cudaGraph_t>(child);
}

void set_work(cudaGraphNode_t node, Work work) { replace(Nodes::get(node)->work, std::move(work)); }

void set_launch_attribute(cudaGraphNode_t node, cudaLaunchAttributeID id, const cudaLaunchAttributeValue* value) {
  KernelLaunch& kernel = work_of<KernelLaunch>(node);
  cudaLaunchAttribute attribute = {};
  attribute.id = id;
  attribute.val = deref(value);
  LaunchShape shape = {};
  shape.is_cooperative = kernel.is_cooperative;
  if (with_attributes(shape, &attribute, 1).is_cooperative) return make_cooperative(current_context(), kernel);
  kernel.is_cooperative = false;
}

void instantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
  cudaGraphInstantiateParams parameters = {flags, nullptr, nullptr, cudaGraphInstantiateError};
  instantiate_with(exec, graph, &parameters);
}

void instantiate_with(cudaGraphExec_t* exec, cudaGraph_t handle, cudaGraphInstantiateParams* parameters) {
  deref(parameters).errNode_out = nullptr;
  parameters->result_out = cudaGraphInstantiateError;
  require((parameters->flags & cudaGraphInstantiateFlagDeviceLaunch) == 0, cudaErrorNotSupported);
  const std::shared_ptr<Graph> graph = Graphs::get(handle);
  require(exec != nullptr);
  require(graph->outer == nullptr && (graph->instance.expired() || !graph->has_conditions()), cudaErrorNotSupported);
  const auto made = std::make_shared<ExecutableGraph>(*graph, parameters->flags & ~cudaGraphInstantiateFlagUpload);
  parameters->result_out = made->verdict();
  require(parameters->result_out == cudaGraphInstantiateSuccess);
  graph->instance = made;
  ExecutableGraphs::add(exec, made);
}

// A graph is always ready to launch, so this only checks its arguments.
void upload_graph(cudaGraphExec_t exec, cudaStream_t stream) {
  ExecutableGraphs::get(exec);
  find_stream(stream);
}

void launch_graph(cudaGraphExec_t exec, cudaStream_t stream) {
  ExecutableGraphs::get(exec)->launch(find_stream(stream));
}

void update_graph(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  deref(info) = {cudaGraphExecUpdateError, nullptr, nullptr};
  *info = ExecutableGraphs::get(exec)->update(*Graphs::get(graph));
  require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
}

void set_work_in(cudaGraphExec_t exec, cudaGraphNode_t node, Work work) {
  replace(step_of(exec, node).work, std::move(work));
}

void set_child_in(cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraph_t child) {
  set_work_in(exec, node, child_work(child));
}

void set_enabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned is_enabled) {
  ExecutableGraph::Step& step = step_of(exec, node);
  require(type_of(step.work) <= cudaGraphNodeTypeMemset);
  step.is_enabled = is_enabled != 0;
}

bool is_enabled(cudaGraphExec_t exec, cudaGraphNode_t node) { return step_of(exec, node).is_enabled; }

}  // namespace wavecc::core
