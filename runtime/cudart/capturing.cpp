// The runtime API: capturing a stream's work as a graph.
#include <utility>

#include "runtime/core/capture.h"
#include "runtime/core/runtime.h"

using namespace wavecc::core;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return call([&] { captures().begin(*find_stream(stream), mode); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return call([&] {
    deref(graph) = nullptr;
    Graphs::add(graph, captures().end(*find_stream(stream)));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** dependencies, size_t* count) {
  return call([&] {
    const Captures::Info info = captures().info(*find_stream(stream));
    deref(status) = info.status;
    store_if_wanted<unsigned long long>(id, info.id);
    store_if_wanted(graph, reinterpret_cast<cudaGraph_t>(info.graph));
    store_if_wanted(dependencies, reinterpret_cast<const cudaGraphNode_t*>(info.tail.data()));
    store_if_wanted(count, info.tail.size());
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies, size_t count,
                                                unsigned flags) {
  return call([&] {
    require(flags <= cudaStreamSetCaptureDependencies && (dependencies != nullptr || count == 0));
    captures().set_tail(*find_stream(stream), {dependencies, count}, flags == cudaStreamAddCaptureDependencies);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return call([&] { std::swap(thread_capture_mode(), deref(mode)); });
}
