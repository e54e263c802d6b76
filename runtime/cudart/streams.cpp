// The runtime API: streams and events.
#include "runtime/core/stream_calls.h"
#include "runtime/core/thread_state.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return call(create_stream, stream, flags, kLeastPriority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call(report_priority_range, least, greatest);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return answer(device, [&] { return find_stream(stream)->context().ordinal(); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
  return call(set_stream_attribute, stream, attribute, value);
}

cudaError_t cudaCtxResetPersistingL2Cache() { return call(current_context); }

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return call([&] {
    require(callback != nullptr);
    add_callback(stream, [=](cudaError_t status) { callback(stream, status, data); }, flags);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return call(create_event, event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return call(create_event, event, flags); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return call(create_stream, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return call(destroy_stream, stream); }

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return answer(flags, [&] { return find_stream(stream)->flags(); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return answer(priority, [&] { return find_stream(stream)->priority(); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return answer(id, [&] { return find_stream(stream)->id(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return query(is_stream_done, stream); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return call(wait_for_stream, stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return call(wait_for_event_in_stream, stream, event, flags);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call(launch_host_function, stream, function, data);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return call(destroy_event, event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call(record_event, event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return call(record_event, event, stream, flags);
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return query(is_event_done, event); }

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return call(wait_for_event, event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return query(measure_between, milliseconds, start, end);
}
