// The driver API: building, inspecting and running graphs, which are the runtime API's own.
#include "runtime/core/graph_calls.h"
#include "runtime/core/user_objects.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

CUresult cuGraphCreate(CUgraph* graph, unsigned flags) { return call(create_graph, graph, flags); }

CUresult cuGraphClone(CUgraph* clone, CUgraph graph) { return call(clone_graph, clone, graph); }

CUresult cuGraphDestroy(CUgraph graph) { return call(destroy_graph, graph); }

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                                  CUgraph child) {
  return call(add_child_node, NewNode{node, graph, dependencies, count}, child);
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count) {
  return call([&] { add_node({node, graph, dependencies, count}, Nothing()); });
}

CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                                   CUevent event) {
  return call([&] { add_node({node, graph, dependencies, count}, EventRecord{Events::get(event)}); });
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event) {
  return answer(event, [&] { return handle_of(*work_of<EventRecord>(node).event); });
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) {
  return call([&] { set_work(node, EventRecord{Events::get(event)}); });
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return call([&] { set_work_in(exec, node, EventRecord{Events::get(event)}); });
}

CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                                 CUevent event) {
  return call([&] { add_node({node, graph, dependencies, count}, EventWait{Events::get(event)}); });
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* event) {
  return answer(event, [&] { return handle_of(*work_of<EventWait>(node).event); });
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) {
  return call([&] { set_work(node, EventWait{Events::get(event)}); });
}

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return call([&] { set_work_in(exec, node, EventWait{Events::get(event)}); });
}

CUresult cuGraphDestroyNode(CUgraphNode node) { return call(destroy_node, node); }

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count) {
  return call(add_edges, graph, from, to, count);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count) {
  return call(remove_edges, graph, from, to, count);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return call(list_nodes, graph, nodes, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return call(list_root_nodes, graph, nodes, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count) {
  return call(list_edges, graph, from, to, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  return call(list_dependencies, node, nodes, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  return call(list_dependents, node, nodes, count);
}

CUresult cuGraphNodeFindInClone(CUgraphNode* found, CUgraphNode original, CUgraph clone) {
  return answer(found, find_in_clone, original, clone);
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* child) { return answer(child, child_of, node); }

CUresult cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy, unsigned count, unsigned flags) {
  return call(create_user_object, object, pointer, destroy, count, flags);
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned count) { return call(retain_user_object, object, count); }

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) { return call(release_user_object, object, count); }

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned flags) {
  return call(retain_in_graph, graph, object, count, flags);
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
  return call(release_from_graph, graph, object, count);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long flags) {
  return call(instantiate, exec, graph, flags);
}

CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t* flags) {
  return answer(flags, [&] { return ExecutableGraphs::get(exec)->flags(); });
}

CUresult cuGraphExecDestroy(CUgraphExec exec) { return call(ExecutableGraphs::take, exec); }

CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) { return call(upload_graph, exec, stream); }

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) { return call(launch_graph, exec, stream); }

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraph child) {
  return call(set_child_in, exec, node, child);
}

CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned enabled) {
  return call(set_enabled, exec, node, enabled);
}

CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned* enabled) {
  return answer(enabled, is_enabled, exec, node);
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return answer(type, [&] { return as<CUgraphNodeType>(type_of(Nodes::get(node)->work)); });
}

CUresult cuGraphInstantiateWithParams(CUgraphExec* exec, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  return call(instantiate_with, exec, graph, as<cudaGraphInstantiateParams*>(parameters));
}

CUresult cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo* info) {
  return call(update_graph, exec, graph, as<cudaGraphExecUpdateResultInfo*>(info));
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   const CUgraphEdgeData* /*edges*/, size_t count) {
  return call(add_edges, graph, from, to, count);
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                      const CUgraphEdgeData* /*edges*/, size_t count) {
  return call(remove_edges, graph, from, to, count);
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges, size_t* count) {
  return call([&] {
    list_edges(graph, from, to, count);
    describe_plain_edges(as<cudaGraphEdgeData*>(edges), count);
  });
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  return call([&] {
    list_dependencies(node, nodes, count);
    describe_plain_edges(as<cudaGraphEdgeData*>(edges), count);
  });
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  return call([&] {
    list_dependents(node, nodes, count);
    describe_plain_edges(as<cudaGraphEdgeData*>(edges), count);
  });
}
