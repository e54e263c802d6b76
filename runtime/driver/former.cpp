#include "runtime/driver/former.h"

#include <cstddef>
#include <cstring>

#include "runtime/core/call.h"

namespace wavecc::driver_api::former {
namespace {

constexpr size_t kLaunchBytes = offsetof(CUDA_KERNEL_NODE_PARAMS, kern);

template <typename Use>
CUresult with_whole(const void* launch, const Use& use) {
  if (launch == nullptr) return CUDA_ERROR_INVALID_VALUE;
  CUDA_KERNEL_NODE_PARAMS whole = {};
  std::memcpy(&whole, launch, kLaunchBytes);
  return use(&whole);
}

}  // namespace

CUresult add_kernel_node(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                         const void* launch) {
  return with_whole(launch,
                    [&](auto* whole) { return cuGraphAddKernelNode_v2(node, graph, dependencies, count, whole); });
}

CUresult get_launch(CUgraphNode node, void* launch) {
  if (launch == nullptr) return CUDA_ERROR_INVALID_VALUE;
  CUDA_KERNEL_NODE_PARAMS whole = {};
  const CUresult result = cuGraphKernelNodeGetParams_v2(node, &whole);
  std::memcpy(launch, &whole, kLaunchBytes);
  return result;
}

CUresult set_launch(CUgraphNode node, const void* launch) {
  return with_whole(launch, [&](auto* whole) { return cuGraphKernelNodeSetParams_v2(node, whole); });
}

CUresult set_launch_in(CUgraphExec exec, CUgraphNode node, const void* launch) {
  return with_whole(launch, [&](auto* whole) { return cuGraphExecKernelNodeSetParams_v2(exec, node, whole); });
}

CUresult instantiate(CUgraphExec* exec, CUgraph graph, CUgraphNode* error_node, char* log, size_t log_size) {
  core::store_if_wanted<CUgraphNode>(error_node, nullptr);
  if (log_size != 0) core::store_if_wanted(log, '\0');
  return cuGraphInstantiateWithFlags(exec, graph, 0);
}

CUresult update(CUgraphExec exec, CUgraph graph, CUgraphNode* error_node, CUgraphExecUpdateResult* outcome) {
  CUgraphExecUpdateResultInfo info = {};
  const CUresult result = cuGraphExecUpdate_v2(exec, graph, &info);
  core::store_if_wanted(error_node, info.errorNode);
  core::store_if_wanted(outcome, info.result);
  return result;
}

CUresult begin_capture(CUstream stream) { return cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL); }

CUresult get_capture_info(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id) {
  return cuStreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}

CUresult get_function(const char* name, void** function, int version, cuuint64_t flags) {
  const CUresult result = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return result == CUDA_SUCCESS && *function == nullptr ? CUDA_ERROR_NOT_FOUND : result;
}

}  // namespace wavecc::driver_api::former
