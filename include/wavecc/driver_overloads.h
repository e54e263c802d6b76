// CUDA 13's and CUDA 11's forms of the driver API's calls, for C++.
#pragma once

inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned flags, CUdevice device) {
  if (parameters && (parameters->execAffinityParams || parameters->cigParams)) return CUDA_ERROR_NOT_SUPPORTED;
  return cuCtxCreate(context, flags, device);
}

inline CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice, CUmemLocation location) {
  return cuMemAdvise_v2(pointer, size, advice, location);
}

inline CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t size, CUmemLocation location, unsigned flags,
                                   CUstream stream) {
  return cuMemPrefetchAsync_v2(pointer, size, location, flags, stream);
}

inline CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                                       const CUgraphNode** dependencies, const CUgraphEdgeData** edges, size_t* count) {
  return cuStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, edges, count);
}

inline CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* dependencies,
                                                  const CUgraphEdgeData* edges, size_t count, unsigned flags) {
  return cuStreamUpdateCaptureDependencies_v2(stream, dependencies, edges, count, flags);
}

inline CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                               const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters) {
  return cuGraphAddNode_v2(node, graph, dependencies, edges, count, parameters);
}

inline CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                       const CUgraphEdgeData* edges, size_t count) {
  return cuGraphAddDependencies_v2(graph, from, to, edges, count);
}

inline CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                          const CUgraphEdgeData* edges, size_t count) {
  return cuGraphRemoveDependencies_v2(graph, from, to, edges, count);
}

inline CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges,
                                size_t* count) {
  return cuGraphGetEdges_v2(graph, from, to, edges, count);
}

inline CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges,
                                           size_t* count) {
  return cuGraphNodeGetDependencies_v2(node, nodes, edges, count);
}

inline CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges,
                                             size_t* count) {
  return cuGraphNodeGetDependentNodes_v2(node, nodes, edges, count);
}

inline CUresult cuGraphInstantiate(CUgraphExec* exec, CUgraph graph, CUgraphNode*, char*, size_t) {
  return cuGraphInstantiate(exec, graph, 0);
}
