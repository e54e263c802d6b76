// The driver API: streams and events, which are the runtime API's own.
#include "runtime/core/stream_calls.h"
#include "runtime/core/stream_memory.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

// Every write is preceded by a barrier, and there are no remote writes to flush.
template <typename Word>
CUresult write_value(CUstream stream, CUdeviceptr address, Word value, unsigned flags) {
  if (flags > CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER) return CUDA_ERROR_INVALID_VALUE;
  return call(write_word, stream, pointer_at(address), value, sizeof value);
}

template <typename Word>
CUresult wait_for_value(CUstream stream, CUdeviceptr address, Word value, unsigned flags) {
  if (flags > CU_STREAM_WAIT_VALUE_NOR) return CUDA_ERROR_NOT_SUPPORTED;
  return call(wait_for_word, stream, pointer_at(address), value, sizeof value, static_cast<WordTest>(flags));
}

}  // namespace

CUresult cuStreamCreate(CUstream* stream, unsigned flags) { return call(create_stream, stream, flags, kLeastPriority); }

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return answer(context, [&] { return as<CUcontext>(&find_stream(stream)->context()); });
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue* value) {
  return call(set_stream_attribute, stream, as<cudaStreamAttrID>(attribute), as<const cudaStreamAttrValue*>(value));
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data, unsigned flags) {
  return call([&] {
    require(callback != nullptr);
    add_callback(stream, [=](cudaError_t status) { callback(stream, result_for(status), data); }, flags);
  });
}

CUresult cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  return write_value(stream, address, value, flags);
}

CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  return write_value(stream, address, value, flags);
}

CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  return wait_for_value(stream, address, value, flags);
}

CUresult cuStreamWaitValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  return wait_for_value(stream, address, value, flags);
}

CUresult cuEventCreate(CUevent* event, unsigned flags) { return call(create_event, event, flags); }

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return call(create_stream, stream, flags, priority);
}

CUresult cuStreamDestroy_v2(CUstream stream) { return call(destroy_stream, stream); }

CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) {
  return answer(flags, [&] { return find_stream(stream)->flags(); });
}

CUresult cuStreamGetPriority(CUstream stream, int* priority) {
  return answer(priority, [&] { return find_stream(stream)->priority(); });
}

CUresult cuStreamGetId(CUstream stream, unsigned long long* id) {
  return answer(id, [&] { return find_stream(stream)->id(); });
}

CUresult cuStreamQuery(CUstream stream) { return query(is_stream_done, stream); }

CUresult cuStreamSynchronize(CUstream stream) { return call(wait_for_stream, stream); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return call(wait_for_event_in_stream, stream, event, flags);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return call(launch_host_function, stream, function, data);
}

CUresult cuEventDestroy_v2(CUevent event) { return call(destroy_event, event); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return call(record_event, event, stream, cudaEventRecordDefault);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return call(record_event, event, stream, flags);
}

CUresult cuEventQuery(CUevent event) { return query(is_event_done, event); }

CUresult cuEventSynchronize(CUevent event) { return call(wait_for_event, event); }

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return query(measure_between, milliseconds, start, end);
}
