// Builds, orders and replays graphs.
#include "runtime/core/graph.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <unordered_map>
#include <utility>

#include "runtime/core/capture.h"

namespace wavecc::core {
namespace {

template <typename Range>
std::unordered_map<const Node*, size_t> positions_in(const Range& nodes) {
  std::unordered_map<const Node*, size_t> positions;
  for (const auto& node : nodes) positions.emplace(&*node, positions.size());
  return positions;
}

void forget(const Node& node) {
  if (node.child) Graphs::remove(node.child.get());
  Nodes::remove(&node);
}

}  // namespace

Graph::~Graph() {
  for (const std::shared_ptr<Node>& node : nodes_) forget(*node);
}

Node& Graph::add(Work work, std::vector<Node*> dependencies) {
  static std::atomic<uint64_t> last_id = 0;
  const auto node = std::make_shared<Node>(Node{this, ++last_id, 0, std::move(work), std::move(dependencies)});
  Nodes::add_as(node.get(), node);
  return *nodes_.emplace_back(node);
}

Node& Graph::add_child(const Graph& child, std::vector<Node*> dependencies) {
  const std::shared_ptr<Graph> copy = child.clone();
  copy->is_child = true;
  Graphs::add_as(copy.get(), copy);
  Node& node = add(ChildGraph(), std::move(dependencies));
  node.child = copy;
  return node;
}

std::vector<Node*> Graph::find(const cudaGraphNode_t* handles, size_t count) const {
  require(handles != nullptr || count == 0);
  std::vector<Node*> found;
  found.reserve(count);
  for (cudaGraphNode_t handle : std::span(handles, count)) {
    found.push_back(Nodes::get(handle).get());
    require(found.back()->graph == this);
  }
  return found;
}

void Graph::remove(const Node& node) {
  const std::shared_ptr<Node> removed = Nodes::get(&node);
  forget(node);
  std::erase(nodes_, removed);
  for (const std::shared_ptr<Node>& other : nodes_) std::erase(other->dependencies, removed.get());
}

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  copy->user_objects = user_objects;
  for (const std::shared_ptr<Node>& node : nodes_) {
    Node& twin =
        node->child ? copy->add_child(*node->child, node->dependencies) : copy->add(node->work, node->dependencies);
    twin.original_id = node->id;
  }
  const auto positions = positions_in(nodes_);
  for (const std::shared_ptr<Node>& node : copy->nodes_)
    for (Node*& dependency : node->dependencies) dependency = copy->nodes_[positions.at(dependency)].get();
  return copy;
}

std::vector<const Node*> Graph::sorted() const {
  const auto positions = positions_in(nodes_);
  std::vector<std::vector<size_t>> dependents(nodes_.size());
  std::vector<size_t> unmet(nodes_.size());
  std::set<size_t> ready;
  for (size_t index = 0; index < nodes_.size(); ++index) {
    for (const Node* dependency : nodes_[index]->dependencies) dependents[positions.at(dependency)].push_back(index);
    unmet[index] = nodes_[index]->dependencies.size();
    if (unmet[index] == 0) ready.insert(index);
  }
  std::vector<const Node*> order;
  while (!ready.empty()) {
    const size_t index = ready.extract(ready.begin()).value();
    order.push_back(nodes_[index].get());
    for (size_t dependent : dependents[index])
      if (--unmet[dependent] == 0) ready.insert(dependent);
  }
  require(order.size() == nodes_.size());
  return order;
}

ExecutableGraph::ExecutableGraph(const Graph& graph, uint64_t flags)
    : flags_(flags), user_objects_(graph.user_objects) {
  const std::vector<const Node*> order = graph.sorted();
  const auto positions = positions_in(order);
  for (const Node* node : order) {
    Step& step = steps_.emplace_back(Step{node->id, node->work});
    if (node->child) step.work = ChildGraph{std::make_shared<ExecutableGraph>(*node->child)};
    for (const Node* dependency : node->dependencies) step.dependencies.push_back(positions.at(dependency));
    std::sort(step.dependencies.begin(), step.dependencies.end());
  }
}

void ExecutableGraph::enqueue_in(Stream& stream) const {
  for (const Step& step : steps_) {
    if (!step.is_enabled) continue;
    Work work = step.work;
    // The graph may have been built for another GPU, or before a reset.
    if (auto* kernel = std::get_if<KernelLaunch>(&work))
      kernel->launch.kernel = &kernel->function->on(stream.context());
    enqueue(stream, std::move(work));
  }
  for (const std::shared_ptr<UserObject>& object : user_objects_) stream.keep(object);
}

void ExecutableGraph::launch(const std::shared_ptr<Stream>& stream) {
  const std::lock_guard lock(launch_mutex_);
  if (captures().is_capturing(*stream)) {
    auto child = std::make_shared<ExecutableGraph>(Graph());
    child->steps_ = steps_;
    child->user_objects_ = user_objects_;
    return submit(*stream, ChildGraph{std::move(child)});
  }
  order(*stream);
  if (const std::shared_ptr<Stream> last = last_stream_.lock()) stream->follow(*last);
  last_stream_ = stream;
  enqueue_in(*stream);
}

ExecutableGraph::Step& ExecutableGraph::step_for(const Node& node) {
  const auto step =
      std::find_if(steps_.begin(), steps_.end(), [&](const Step& each) { return each.node_id == node.id; });
  require(step != steps_.end());
  return *step;
}

cudaGraphExecUpdateResultInfo ExecutableGraph::update(const Graph& graph) {
  const ExecutableGraph wanted(graph);
  if (wanted.steps_.size() != steps_.size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (size_t index = 0; index < steps_.size(); ++index) {
    const bool has_same_edges = wanted.steps_[index].dependencies == steps_[index].dependencies;
    if (has_same_edges && wanted.steps_[index].work.index() == steps_[index].work.index()) continue;
    return {has_same_edges ? cudaGraphExecUpdateErrorNodeTypeChanged : cudaGraphExecUpdateErrorTopologyChanged,
            handle_of(graph.sorted()[index]), nullptr};
  }
  for (size_t index = 0; index < steps_.size(); ++index) steps_[index].work = wanted.steps_[index].work;
  user_objects_ = wanted.user_objects_;
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

}  // namespace wavecc::core
