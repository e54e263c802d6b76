// Earlier forms of the driver API's functions, which libcuda.so.1 exports but no header declares.
#pragma once

#include "cuda.h"

namespace wavecc::driver_api::former {

// A `launch` is CUDA_KERNEL_NODE_PARAMS without its last two members.
CUresult add_kernel_node(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                         const void* launch);
CUresult get_launch(CUgraphNode node, void* launch);
CUresult set_launch(CUgraphNode node, const void* launch);
CUresult set_launch_in(CUgraphExec exec, CUgraphNode node, const void* launch);
CUresult instantiate(CUgraphExec* exec, CUgraph graph, CUgraphNode* error_node, char* log, size_t log_size);
CUresult update(CUgraphExec exec, CUgraph graph, CUgraphNode* error_node, CUgraphExecUpdateResult* result);
CUresult begin_capture(CUstream stream);
CUresult get_capture_info(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id);
CUresult get_function(const char* name, void** function, int version, cuuint64_t flags);

}  // namespace wavecc::driver_api::former
