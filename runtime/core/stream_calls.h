// What programs do with streams and events, by their handles.
#pragma once

#include <cstdint>
#include <functional>

#include "cuda_runtime_api.h"

namespace wavecc::core {

// A priority is a hint. It is kept, and changes nothing.
inline constexpr int kLeastPriority = 0;

void report_priority_range(int* least, int* greatest);
void create_stream(cudaStream_t* stream, unsigned flags, int priority);
void destroy_stream(cudaStream_t stream);
void set_stream_attribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value);
bool is_stream_done(cudaStream_t stream);
void wait_for_stream(cudaStream_t stream);
void wait_for_event_in_stream(cudaStream_t stream, cudaEvent_t event, unsigned flags);
// It is called even after a fault, and is told of that.
void add_callback(cudaStream_t stream, std::function<void(cudaError_t)> callback, unsigned flags);
void launch_host_function(cudaStream_t stream, cudaHostFn_t function, void* data);

void create_event(cudaEvent_t* event, unsigned flags);
cudaIpcEventHandle_t export_event(cudaEvent_t event);
void import_event(cudaEvent_t* event, const cudaIpcEventHandle_t& handle);
void destroy_event(cudaEvent_t event);
void record_event(cudaEvent_t event, cudaStream_t stream, unsigned flags);
bool is_event_done(cudaEvent_t event);
void wait_for_event(cudaEvent_t event);
// False if either is still to come.
bool measure_between(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

// Graphs, made by capturing a stream's work.
void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode);
void begin_capture_into(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* dependencies, size_t count,
                        cudaStreamCaptureMode mode);
void end_capture(cudaStream_t stream, cudaGraph_t* graph);
// Only `status` must be given.
void report_capture(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id, cudaGraph_t* graph,
                    const cudaGraphNode_t** dependencies, size_t* count);
void update_capture_dependencies(cudaStream_t stream, const cudaGraphNode_t* dependencies, size_t count,
                                 unsigned flags);
void exchange_capture_mode(cudaStreamCaptureMode* mode);

}  // namespace wavecc::core
