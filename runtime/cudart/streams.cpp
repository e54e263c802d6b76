// The runtime API: streams and events.
#include <algorithm>
#include <chrono>

#include "runtime/core/capture.h"
#include "runtime/core/runtime.h"

using namespace wavecc::core;

namespace {

// A priority is a hint. It is kept, and changes nothing.
constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -1;

std::shared_ptr<Event> find_uncaptured_event(cudaEvent_t handle) {
  std::shared_ptr<Event> event = Events::get(handle);
  captures().forbid(*event);
  return event;
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return call([&] {
    require(flags <= cudaStreamNonBlocking);
    Streams::add(stream,
                 current_context().create_stream(flags, std::clamp(priority, kGreatestPriority, kLeastPriority)));
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call([&] {
    current_context();
    store_if_wanted(least, kLeastPriority);
    store_if_wanted(greatest, kGreatestPriority);
  });
}

// The context keeps the stream until its work is over.
cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return call([&] {
    std::shared_ptr<Stream> stream = Streams::take(handle);
    captures().forget(*stream);
    Context& context = stream->context();
    stream.reset();
    context.collect_streams();
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return call([&] { deref(flags) = find_stream(stream)->flags(); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call([&] { deref(priority) = find_stream(stream)->priority(); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return call([&] { deref(device) = find_stream(stream)->context().ordinal(); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return call([&] { deref(id) = find_stream(stream)->id(); });
}

// No part of the cache can be set aside, so a policy for it has nothing to act on.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
  return call([&] {
    find_stream(stream);
    require(attribute == cudaStreamAttributeAccessPolicyWindow && value != nullptr);
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() { return call(current_context); }

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return query([&] {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    captures().forbid(*stream, cudaErrorStreamCaptureUnsupported);
    Context& context = stream->context();
    if (!stream->is_idle()) return false;
    if (context.is_legacy(*stream))
      for (const std::shared_ptr<Stream>& other : context.implicit_predecessors(*stream))
        if (!other->is_idle()) return false;
    context.finish_waiting();
    return true;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&] { synchronize(*find_stream(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t event_handle, unsigned flags) {
  return call([&] {
    require(flags <= cudaEventWaitExternal);
    const std::shared_ptr<Stream> stream = find_stream(stream_handle);
    const std::shared_ptr<Event> event = Events::get(event_handle);
    if (flags == cudaEventWaitExternal || !captures().wait_for_event(*stream, *event))
      submit(*stream, EventWait{event});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return call([&] {
    require(callback != nullptr && flags == 0);
    const std::shared_ptr<Stream> stream = find_stream(handle);
    captures().forbid(*stream, cudaErrorStreamCaptureUnsupported);
    order(*stream);
    stream->run([=, &device = stream->context().device()] {
      device.services().flush();
      callback(handle, error_for(device.fault()), data);
    });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call([&] {
    require(function != nullptr);
    submit(*find_stream(stream), cudaHostNodeParams{function, data});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call([&] {
    require(flags < 2 * cudaEventInterprocess);
    require((flags & cudaEventInterprocess) == 0, cudaErrorNotSupported);
    Events::add(event, std::make_shared<Event>(current_context(), flags));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call([&] { captures().forget(*Events::take(event)); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event_handle, cudaStream_t stream_handle, unsigned flags) {
  return call([&] {
    require(flags <= cudaEventRecordExternal);
    const std::shared_ptr<Stream> stream = find_stream(stream_handle);
    const std::shared_ptr<Event> event = Events::get(event_handle);
    require(&event->context() == &stream->context(), cudaErrorInvalidResourceHandle);
    if (flags == cudaEventRecordExternal || !captures().record_event(*stream, *event))
      submit(*stream, EventRecord{event});
  });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  return query([&] {
    const std::shared_ptr<Event> event = find_uncaptured_event(handle);
    const std::shared_ptr<Completion> completion = event->completion();
    if (completion && !completion->is_done()) return false;
    event->context().finish_waiting();
    return true;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return call([&] {
    const std::shared_ptr<Event> event = find_uncaptured_event(handle);
    if (const std::shared_ptr<Completion> completion = event->completion()) completion->wait();
    event->context().finish_waiting();
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return query([&] {
    const auto completion_of = [](cudaEvent_t handle) {
      const std::shared_ptr<Event> event = find_uncaptured_event(handle);
      event->context().require_healthy();
      std::shared_ptr<Completion> completion = event->completion();
      require(completion && (event->flags() & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle);
      return completion;
    };
    const std::shared_ptr<Completion> first = completion_of(start);
    const std::shared_ptr<Completion> last = completion_of(end);
    if (!first->is_done() || !last->is_done()) return false;
    deref(milliseconds) = std::chrono::duration<float, std::milli>(last->wait() - first->wait()).count();
    return true;
  });
}
