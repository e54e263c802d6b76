// Follows the forks and joins of captured streams.
#include "runtime/core/capture.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace wavecc::core {
namespace {

// The nodes that are in `tail` or have a path to it.
std::unordered_set<const Node*> ancestry_of(std::vector<Node*> tail) {
  std::unordered_set<const Node*> reached(tail.begin(), tail.end());
  while (!tail.empty()) {
    const Node* node = tail.back();
    tail.pop_back();
    for (Node* dependency : node->dependencies)
      if (reached.insert(dependency).second) tail.push_back(dependency);
  }
  return reached;
}

}  // namespace

Captures& captures() { return immortal<Captures>(); }

cudaStreamCaptureMode& thread_capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

Captures::Point* Captures::point_of(const void* stream_or_event) {
  const auto found = points_.find(stream_or_event);
  return found == points_.end() ? nullptr : &found->second;
}

void Captures::spoil(Capture& capture, cudaError_t error) {
  capture.is_spoilt = true;
  fail(error);
}

void Captures::dissolve(const Capture& capture) {
  if (capture.has_own_graph) Graphs::take(capture.graph.get());
  std::erase_if(points_, [&](const auto& entry) { return entry.second.capture.get() == &capture; });
  --count_;
}

void Captures::begin(const Stream& stream, cudaStreamCaptureMode mode, std::shared_ptr<Graph> graph,
                     std::vector<Node*> tail) {
  require(!stream.context().is_legacy(stream), cudaErrorStreamCaptureUnsupported);
  const std::lock_guard lock(mutex_);
  require(point_of(&stream) == nullptr, cudaErrorIllegalState);
  const std::thread::id thread = mode == cudaStreamCaptureModeRelaxed ? std::thread::id() : std::this_thread::get_id();
  Capture capture = {&stream, ++last_id_, thread, std::move(graph), mode == cudaStreamCaptureModeGlobal};
  if (!capture.graph) {
    capture.graph = std::make_shared<Graph>();
    capture.has_own_graph = true;
    Graphs::add_as(capture.graph.get(), capture.graph);
  }
  points_[&stream] = {std::make_shared<Capture>(std::move(capture)), std::move(tail)};
  ++count_;
}

std::shared_ptr<Graph> Captures::end(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  require(point_of(&stream) != nullptr, cudaErrorIllegalState);
  const auto [capture, tail, is_stream] = *point_of(&stream);
  if (capture->origin != &stream) spoil(*capture, cudaErrorStreamCaptureUnmatched);
  require(capture->thread == std::thread::id() || capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);
  const std::unordered_set<const Node*> joined = ancestry_of(tail);
  bool is_joined = true;
  for (const auto& [key, point] : points_)
    if (point.capture == capture && point.is_stream)
      for (const Node* node : point.tail) is_joined = is_joined && joined.contains(node);
  dissolve(*capture);
  require(!capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
  require(is_joined, cudaErrorStreamCaptureUnjoined);
  return capture->graph;
}

Captures::Info Captures::info(const Stream& stream) {
  if (count_ == 0) return {};
  const std::lock_guard lock(mutex_);
  const Point* point = point_of(&stream);
  if (point == nullptr) return {};
  const Capture& capture = *point->capture;
  return {capture.is_spoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive, capture.id,
          capture.graph.get(), point->tail};
}

bool Captures::add_work(const Stream& stream, Work& work) {
  if (count_ == 0) return false;
  const std::lock_guard lock(mutex_);
  Point* point = point_of(&stream);
  if (point == nullptr) return false;
  require(!point->capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
  point->tail = {&point->capture->graph->add(std::move(work), point->tail)};
  return true;
}

bool Captures::record_event(const Stream& stream, const Event& event) {
  if (count_ == 0) return false;
  const std::lock_guard lock(mutex_);
  points_.erase(&event);
  const Point* point = point_of(&stream);
  if (point != nullptr) points_.emplace(&event, Point{point->capture, point->tail, false});
  return point != nullptr;
}

bool Captures::wait_for_event(const Stream& stream, const Event& event) {
  if (count_ == 0) return false;
  const std::lock_guard lock(mutex_);
  const Point* source = point_of(&event);
  Point* waiter = point_of(&stream);
  if (source == nullptr) {
    const std::shared_ptr<Completion> outside = event.completion();
    if (waiter != nullptr && outside && !outside->is_done()) spoil(*waiter->capture, cudaErrorStreamCaptureIsolation);
    return waiter != nullptr;
  }
  if (stream.context().is_legacy(stream)) spoil(*source->capture, cudaErrorStreamCaptureImplicit);
  if (waiter == nullptr) waiter = &(points_[&stream] = {source->capture, {}});
  if (waiter->capture != source->capture) {
    source->capture->is_spoilt = true;
    spoil(*waiter->capture, cudaErrorStreamCaptureMerge);
  }
  for (Node* node : source->tail)
    if (std::find(waiter->tail.begin(), waiter->tail.end(), node) == waiter->tail.end()) waiter->tail.push_back(node);
  return true;
}

void Captures::forbid(const Stream& stream, cudaError_t error) {
  if (count_ == 0) return;
  const std::lock_guard lock(mutex_);
  if (const Point* point = point_of(&stream)) spoil(*point->capture, error);
}

void Captures::forbid(const Event& event) {
  if (count_ == 0) return;
  const std::lock_guard lock(mutex_);
  if (const Point* point = point_of(&event)) spoil(*point->capture, cudaErrorCapturedEvent);
}

void Captures::spoil_where(const std::function<bool(const Capture&)>& is_affected) {
  const std::lock_guard lock(mutex_);
  bool has_spoilt = false;
  for (const auto& [key, point] : points_)
    if (is_affected(*point.capture)) has_spoilt = point.capture->is_spoilt = true;
  require(!has_spoilt, cudaErrorStreamCaptureUnsupported);
}

void Captures::forbid_all_on(const Context& context) {
  if (count_ != 0) spoil_where([&](const Capture& capture) { return &capture.origin->context() == &context; });
}

void Captures::forbid_on_this_thread() {
  if (count_ == 0 || thread_capture_mode() == cudaStreamCaptureModeRelaxed) return;
  const bool heeds_others = thread_capture_mode() == cudaStreamCaptureModeGlobal;
  spoil_where([&](const Capture& capture) {
    return capture.thread == std::this_thread::get_id() || (heeds_others && capture.is_global);
  });
}

void Captures::set_tail(const Stream& stream, std::span<const cudaGraphNode_t> nodes, bool keeps_old) {
  const std::lock_guard lock(mutex_);
  Point* point = point_of(&stream);
  require(point != nullptr, cudaErrorIllegalState);
  std::vector<Node*> tail = keeps_old ? point->tail : std::vector<Node*>();
  for (Node* node : point->capture->graph->find(nodes.data(), nodes.size()))
    if (std::find(tail.begin(), tail.end(), node) == tail.end()) tail.push_back(node);
  point->tail = std::move(tail);
}

void Captures::forget(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  const auto node = points_.extract(&stream);
  if (node && node.mapped().capture->origin == &stream) dissolve(*node.mapped().capture);
}

void Captures::forget(const Event& event) {
  const std::lock_guard lock(mutex_);
  points_.erase(&event);
}

void Captures::abandon_all_on(const Context& context) {
  const std::lock_guard lock(mutex_);
  std::unordered_set<std::shared_ptr<Capture>> abandoned;
  for (const auto& [key, point] : points_)
    if (&point.capture->origin->context() == &context) abandoned.insert(point.capture);
  for (const std::shared_ptr<Capture>& capture : abandoned) dissolve(*capture);
}

}  // namespace wavecc::core
