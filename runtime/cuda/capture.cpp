// Follows the forks and joins of captured streams.
#include "runtime/cuda/capture.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace wavecc::cuda {
namespace {

// Whether every node is in `tail` or has a path to it.
bool all_lead_to(const Graph& graph, std::vector<Node*> tail) {
  std::unordered_set<const Node*> reached(tail.begin(), tail.end());
  while (!tail.empty()) {
    const Node* node = tail.back();
    tail.pop_back();
    for (Node* dependency : node->dependencies)
      if (reached.insert(dependency).second) tail.push_back(dependency);
  }
  return reached.size() == graph.nodes().size();
}

}  // namespace

Captures& captures() { return immortal<Captures>(); }

Captures::Point* Captures::point_of(const void* stream_or_event) {
  const auto found = points_.find(stream_or_event);
  return found == points_.end() ? nullptr : &found->second;
}

void Captures::spoil(Capture& capture, cudaError_t error) {
  capture.is_spoilt = true;
  fail(error);
}

void Captures::dissolve(const Capture& capture) {
  Graphs::take(capture.graph.get());
  std::erase_if(points_, [&](const auto& entry) { return entry.second.capture.get() == &capture; });
  --count_;
}

void Captures::begin(const Stream& stream, cudaStreamCaptureMode mode) {
  require(!stream.context().is_legacy(stream), cudaErrorStreamCaptureUnsupported);
  const std::lock_guard lock(mutex_);
  require(point_of(&stream) == nullptr, cudaErrorIllegalState);
  const std::thread::id thread = mode == cudaStreamCaptureModeRelaxed ? std::thread::id() : std::this_thread::get_id();
  const auto graph = std::make_shared<Graph>();
  Graphs::add_as(graph.get(), graph);
  points_[&stream] = {std::make_shared<Capture>(Capture{&stream, ++last_id_, thread, graph}), {}};
  ++count_;
}

std::shared_ptr<Graph> Captures::end(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  require(point_of(&stream) != nullptr, cudaErrorIllegalState);
  const auto [capture, tail] = *point_of(&stream);
  if (capture->origin != &stream) spoil(*capture, cudaErrorStreamCaptureUnmatched);
  require(capture->thread == std::thread::id() || capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);
  dissolve(*capture);
  require(!capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
  require(all_lead_to(*capture->graph, tail), cudaErrorStreamCaptureUnjoined);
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
  if (point != nullptr) points_.emplace(&event, *point);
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
  if (waiter->capture != source->capture) spoil(*waiter->capture, cudaErrorStreamCaptureMerge);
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

}  // namespace wavecc::cuda
