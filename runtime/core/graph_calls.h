// What programs do with graphs, by their handles. Each API turns its own descriptions of nodes into Work.
#pragma once

#include <cstddef>
#include <variant>

#include "runtime/core/graph.h"

namespace wavecc::core {

// Where a new node goes, and who is told its handle.
struct NewNode {
  cudaGraphNode_t* result;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  size_t count;
};

inline cudaEvent_t handle_of(Event& event) { return reinterpret_cast<cudaEvent_t>(&event); }

Work host_work(const cudaHostNodeParams* host);
Work fill_work(const cudaMemsetParams* fill);
// Tells the parameters its address.
Work allocation_work(cudaMemAllocNodeParams* parameters);
Work release_work(void* pointer);
Work child_work(cudaGraph_t child);

void create_graph(cudaGraph_t* graph, unsigned flags);
void clone_graph(cudaGraph_t* clone, cudaGraph_t graph);
void destroy_graph(cudaGraph_t graph);
void add_node(const NewNode& where, Work work);
void add_child_node(const NewNode& where, cudaGraph_t child);
cudaGraphConditionalHandle create_condition(cudaGraph_t graph, unsigned value_at_launch, unsigned flags);
// Tells the parameters its bodies.
void add_conditional_node(const NewNode& where, cudaConditionalNodeParams* parameters);
void destroy_node(cudaGraphNode_t node);
void add_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count);
void remove_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count);

// With no array, these say how many there are. Otherwise they fill it, with nulls if there are too few.
void list_nodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
void list_root_nodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
void list_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count);
void list_dependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count);
void list_dependents(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count);
// After one of those, for a caller that asks about ports: every edge is a full dependency.
void describe_plain_edges(cudaGraphEdgeData* edges, const size_t* count);
cudaGraphNode_t find_in_clone(cudaGraphNode_t original, cudaGraph_t clone);

// Throws if the node is of another kind.
template <typename Kind>
Kind& work_of(cudaGraphNode_t node) {
  return deref(std::get_if<Kind>(&Nodes::get(node)->work));
}

// The node keeps the array of pointers to the arguments. The kernel is named by its Function.
cudaKernelNodeParams launch_of(cudaGraphNode_t node);
inline size_t rows_per_slice(const Place& place, const cudaExtent& extent) {
  return place.slice_pitch != 0 ? place.slice_pitch / place.pitch : extent.height;
}
cudaMemsetParams fill_of(cudaGraphNode_t node);
cudaGraph_t child_of(cudaGraphNode_t node);
// The kind of work cannot change, and a cooperative launch stays one.
void set_work(cudaGraphNode_t node, Work work);
void set_launch_attribute(cudaGraphNode_t node, cudaLaunchAttributeID id, const cudaLaunchAttributeValue* value);

void instantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags);
void instantiate_with(cudaGraphExec_t* exec, cudaGraph_t graph, cudaGraphInstantiateParams* parameters);
void upload_graph(cudaGraphExec_t exec, cudaStream_t stream);
void launch_graph(cudaGraphExec_t exec, cudaStream_t stream);
void update_graph(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info);
void set_work_in(cudaGraphExec_t exec, cudaGraphNode_t node, Work work);
void set_child_in(cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraph_t child);
void set_enabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned is_enabled);
bool is_enabled(cudaGraphExec_t exec, cudaGraphNode_t node);

}  // namespace wavecc::core
