// Finds streams and events, and keeps captures apart from real work.
#include "runtime/core/stream_calls.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/core/capture.h"
#include "runtime/core/ipc_event.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

constexpr int kGreatestPriority = -1;

std::shared_ptr<Event> find_uncaptured_event(cudaEvent_t handle) {
  runtime();
  std::shared_ptr<Event> event = Events::get(handle);
  captures().forbid(*event);
  return event;
}

}  // namespace

void report_priority_range(int* least, int* greatest) {
  current_context();
  store_if_wanted(least, kLeastPriority);
  store_if_wanted(greatest, kGreatestPriority);
}

void create_stream(cudaStream_t* stream, unsigned flags, int priority) {
  require(flags <= cudaStreamNonBlocking);
  Streams::add(stream, current_context().create_stream(flags, std::clamp(priority, kGreatestPriority, kLeastPriority)));
}

// The context keeps the stream until its work is over.
void destroy_stream(cudaStream_t handle) {
  runtime();
  std::shared_ptr<Stream> stream = Streams::take(handle);
  captures().forget(*stream);
  Context& context = stream->context();
  stream.reset();
  context.collect_streams();
}

// No part of the cache can be set aside, so a policy for it has nothing to act on.
void set_stream_attribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
  find_stream(stream);
  require(attribute == cudaStreamAttributeAccessPolicyWindow && value != nullptr);
}

bool is_stream_done(cudaStream_t handle) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  captures().forbid(*stream, cudaErrorStreamCaptureUnsupported);
  Context& context = stream->context();
  if (!stream->is_idle()) return false;
  if (context.is_legacy(*stream))
    for (const std::shared_ptr<Stream>& other : context.implicit_predecessors(*stream))
      if (!other->is_idle()) return false;
  context.finish_waiting();
  return true;
}

void wait_for_stream(cudaStream_t stream) { synchronize(*find_stream(stream)); }

void wait_for_event_in_stream(cudaStream_t stream_handle, cudaEvent_t event_handle, unsigned flags) {
  require(flags <= cudaEventWaitExternal);
  const std::shared_ptr<Stream> stream = find_stream(stream_handle);
  const std::shared_ptr<Event> event = Events::get(event_handle);
  if (flags == cudaEventWaitExternal || !captures().wait_for_event(*stream, *event)) submit(*stream, EventWait{event});
}

void add_callback(cudaStream_t handle, std::function<void(cudaError_t)> callback, unsigned flags) {
  require(flags == 0);
  const std::shared_ptr<Stream> stream = find_stream(handle);
  captures().forbid(*stream, cudaErrorStreamCaptureUnsupported);
  order(*stream);
  stream->run([callback = std::move(callback), &device = stream->context().device()] {
    device.services().flush();
    callback(error_for(device.fault()));
  });
}

void launch_host_function(cudaStream_t stream, cudaHostFn_t function, void* data) {
  require(function != nullptr);
  submit(*find_stream(stream), cudaHostNodeParams{function, data});
}

void create_event(cudaEvent_t* event, unsigned flags) {
  require(flags < 2 * cudaEventInterprocess);
  const bool is_shared = (flags & cudaEventInterprocess) != 0;
  require(!is_shared || (flags & cudaEventDisableTiming) != 0);
  Events::add(event, std::make_shared<Event>(current_context(), flags, is_shared ? SharedEvent::create() : nullptr));
}

cudaIpcEventHandle_t export_event(cudaEvent_t event) {
  const std::shared_ptr<Event> found = Events::get(event);
  if (found->shared() == nullptr) fail(cudaErrorInvalidResourceHandle);
  return found->shared()->handle();
}

void import_event(cudaEvent_t* event, const cudaIpcEventHandle_t& handle) {
  constexpr unsigned kFlags = cudaEventInterprocess | cudaEventDisableTiming;
  Events::add(event, std::make_shared<Event>(current_context(), kFlags, SharedEvent::open(handle)));
}

void destroy_event(cudaEvent_t event) {
  runtime();
  captures().forget(*Events::take(event));
}

void record_event(cudaEvent_t event_handle, cudaStream_t stream_handle, unsigned flags) {
  require(flags <= cudaEventRecordExternal);
  const std::shared_ptr<Stream> stream = find_stream(stream_handle);
  const std::shared_ptr<Event> event = Events::get(event_handle);
  require(&event->context() == &stream->context(), cudaErrorInvalidResourceHandle);
  if (flags == cudaEventRecordExternal || !captures().record_event(*stream, *event))
    submit(*stream, EventRecord{event});
}

bool is_event_done(cudaEvent_t handle) {
  const std::shared_ptr<Event> event = find_uncaptured_event(handle);
  // Its completion would be work of this context, for which the program has not asked to wait.
  if (event->shared() != nullptr && event->shared()->is_pending()) return false;
  const std::shared_ptr<Completion> completion = event->completion();
  if (completion && !completion->is_done()) return false;
  event->context().finish_waiting();
  return true;
}

void wait_for_event(cudaEvent_t handle) {
  const std::shared_ptr<Event> event = find_uncaptured_event(handle);
  if (const std::shared_ptr<Completion> completion = event->completion()) completion->wait();
  event->context().finish_waiting();
}

bool measure_between(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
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
}

void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode) { captures().begin(*find_stream(stream), mode); }

void begin_capture_into(cudaStream_t stream, cudaGraph_t handle, const cudaGraphNode_t* dependencies, size_t count,
                        cudaStreamCaptureMode mode) {
  const std::shared_ptr<Graph> graph = Graphs::get(handle);
  captures().begin(*find_stream(stream), mode, graph, graph->find(dependencies, count));
}

void end_capture(cudaStream_t stream, cudaGraph_t* result) {
  store_if_wanted<cudaGraph_t>(result, nullptr);
  const std::shared_ptr<Graph> graph = captures().end(*find_stream(stream));
  if (result != nullptr) Graphs::add(result, graph);
}

void report_capture(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id, cudaGraph_t* graph,
                    const cudaGraphNode_t** dependencies, size_t* count) {
  const Captures::Info info = captures().info(*find_stream(stream));
  deref(status) = info.status;
  store_if_wanted<unsigned long long>(id, info.id);
  store_if_wanted(graph, reinterpret_cast<cudaGraph_t>(info.graph));
  store_if_wanted(dependencies, reinterpret_cast<const cudaGraphNode_t*>(info.tail.data()));
  store_if_wanted(count, info.tail.size());
}

void update_capture_dependencies(cudaStream_t stream, const cudaGraphNode_t* dependencies, size_t count,
                                 unsigned flags) {
  require(flags <= cudaStreamSetCaptureDependencies && (dependencies != nullptr || count == 0));
  captures().set_tail(*find_stream(stream), {dependencies, count}, flags == cudaStreamAddCaptureDependencies);
}

void exchange_capture_mode(cudaStreamCaptureMode* mode) { std::swap(thread_capture_mode(), deref(mode)); }

}  // namespace wavecc::core
