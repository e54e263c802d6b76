// Builds, orders and replays graphs.
#include "runtime/core/graph.h"

#include <algorithm>
#include <atomic>
#include <climits>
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
  for (const std::shared_ptr<Graph>& body : node.bodies) {
    body->outer = nullptr;
    Graphs::remove(body.get());
  }
  if (const auto* conditional = std::get_if<Conditional>(&node.work)) conditional->condition->has_node = false;
  Nodes::remove(&node);
}

std::shared_ptr<Condition> find_condition(const Graph& innermost, cudaGraphConditionalHandle handle) {
  for (const Graph* graph = &innermost; graph != nullptr; graph = graph->outer) {
    for (const std::shared_ptr<Condition>& condition : graph->conditions)
      if (condition->handle() == handle) return condition;
  }
  fail(cudaErrorInvalidValue);
}

std::span<const std::shared_ptr<const ExecutableGraph>> bodies_of(const Work& work) {
  const auto* conditional = std::get_if<Conditional>(&work);
  if (conditional == nullptr) return {};
  return conditional->bodies;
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

Node& Graph::add_conditional(const cudaConditionalNodeParams& parameters, std::vector<Node*> dependencies) {
  constexpr unsigned kMaxBodies[] = {2, 1, UINT_MAX};  // of an if, a while and a switch
  const auto type = static_cast<size_t>(parameters.type);
  require(type < std::size(kMaxBodies) && parameters.size != 0 && parameters.size <= kMaxBodies[type]);
  require(!is_child || outer != nullptr, cudaErrorNotSupported);
  const std::shared_ptr<Condition> condition = find_condition(*this, parameters.handle);
  require(!std::exchange(condition->has_node, true));
  Node& node = add(Conditional{condition, parameters.type}, std::move(dependencies));
  while (node.bodies.size() < parameters.size) {
    const std::shared_ptr<Graph>& body = node.bodies.emplace_back(std::make_shared<Graph>());
    body->is_child = true;
    body->outer = this;
    Graphs::add(&node.body_handles.emplace_back(), body);
  }
  return node;
}

bool Graph::has_conditions() const {
  return !conditions.empty() || std::ranges::any_of(nodes_, [](const auto& node) { return !node->bodies.empty(); });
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
  require(!has_conditions(), cudaErrorNotSupported);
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
    : flags_(flags), conditions_(graph.conditions), user_objects_(graph.user_objects) {
  const std::vector<const Node*> order = graph.sorted();
  const auto positions = positions_in(order);
  for (const Node* node : order) {
    Step& step = steps_.emplace_back(Step{node->id, node->work});
    if (node->child) step.work = ChildGraph{std::make_shared<ExecutableGraph>(*node->child)};
    for (const std::shared_ptr<Graph>& body : node->bodies) {
      const auto& made = std::get<Conditional>(step.work).bodies.emplace_back(std::make_shared<ExecutableGraph>(*body));
      conditions_.insert(conditions_.end(), made->conditions_.begin(), made->conditions_.end());
    }
    for (const Node* dependency : node->dependencies) step.dependencies.push_back(positions.at(dependency));
    std::sort(step.dependencies.begin(), step.dependencies.end());
  }
  first_conditions_ = conditions_;
}

std::shared_ptr<ExecutableGraph> ExecutableGraph::copy() const {
  auto twin = std::make_shared<ExecutableGraph>(Graph());
  twin->steps_ = steps_;
  twin->user_objects_ = user_objects_;
  return twin;
}

// A body has only work that NVIDIA's GPUs can do without the host.
bool ExecutableGraph::suits_body() const {
  return std::ranges::all_of(steps_, [](const Step& step) {
    if (const auto* child = std::get_if<ChildGraph>(&step.work)) return child->graph->suits_body();
    const cudaGraphNodeType type = type_of(step.work);
    if (type == cudaGraphNodeTypeConditional)
      return std::ranges::all_of(bodies_of(step.work), &ExecutableGraph::suits_body);
    return type <= cudaGraphNodeTypeMemset || type == cudaGraphNodeTypeEmpty;
  });
}

cudaGraphInstantiateResult ExecutableGraph::verdict() const {
  if (!std::ranges::all_of(conditions_, &Condition::has_node)) return cudaGraphInstantiateConditionalHandleUnused;
  for (const Step& step : steps_)
    if (!std::ranges::all_of(bodies_of(step.work), &ExecutableGraph::suits_body))
      return cudaGraphInstantiateNodeOperationNotSupported;
  return cudaGraphInstantiateSuccess;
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
  if (!conditions_.empty()) captures().forbid(*stream, cudaErrorStreamCaptureUnsupported);
  if (captures().is_capturing(*stream)) return submit(*stream, ChildGraph{copy()});
  order(*stream);
  if (const std::shared_ptr<Stream> last = last_stream_.lock()) stream->follow(*last);
  last_stream_ = stream;
  const std::unique_lock turn = start_conditions(stream, first_conditions_, conditions_);
  enqueue_in(*stream);
  // A kernel after the last conditional node may still store through a handle.
  if (!conditions_.empty())
    stream->keep(std::make_shared<std::pair<Conditions, Conditions>>(first_conditions_, conditions_));
}

bool ExecutableGraph::has_step_for(const Node& node) const {
  return std::ranges::any_of(steps_, [&](const Step& step) {
    return step.node_id == node.id ||
           std::ranges::any_of(bodies_of(step.work), [&](const auto& body) { return body->has_step_for(node); });
  });
}

ExecutableGraph::Step& ExecutableGraph::step_for(const Node& node) {
  for (Step& step : steps_) {
    if (step.node_id == node.id) return step;
    auto* conditional = std::get_if<Conditional>(&step.work);
    if (conditional == nullptr) continue;
    for (std::shared_ptr<const ExecutableGraph>& body : conditional->bodies) {
      if (!body->has_step_for(node)) continue;
      const std::shared_ptr<ExecutableGraph> own = body->copy();
      body = own;
      return own->step_for(node);
    }
  }
  fail(cudaErrorInvalidValue);
}

cudaGraphExecUpdateResultInfo ExecutableGraph::compare(const ExecutableGraph& wanted, const Graph& graph) const {
  if (wanted.steps_.size() != steps_.size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  const std::vector<const Node*> order = graph.sorted();
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step& old = steps_[index];
    const Step& step = wanted.steps_[index];
    cudaGraphNode_t node = handle_of(order[index]);
    if (step.dependencies != old.dependencies) return {cudaGraphExecUpdateErrorTopologyChanged, node, nullptr};
    if (step.work.index() != old.work.index()) return {cudaGraphExecUpdateErrorNodeTypeChanged, node, nullptr};
    const auto* before = std::get_if<Conditional>(&old.work);
    if (before == nullptr) continue;
    const auto& after = std::get<Conditional>(step.work);
    if (after.type != before->type || after.bodies.size() != before->bodies.size())
      return {cudaGraphExecUpdateErrorNotSupported, node, nullptr};
    for (size_t body = 0; body < after.bodies.size(); ++body) {
      const cudaGraphExecUpdateResultInfo info =
          before->bodies[body]->compare(*after.bodies[body], *order[index]->bodies[body]);
      if (info.result != cudaGraphExecUpdateSuccess) return info;
    }
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

// The steps go on standing for the nodes that were instantiated, in bodies too.
void ExecutableGraph::take_work_of(const ExecutableGraph& wanted) {
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Work old = std::exchange(steps_[index].work, wanted.steps_[index].work);
    for (size_t body = 0; body < bodies_of(old).size(); ++body) {
      std::shared_ptr<const ExecutableGraph>& place = std::get<Conditional>(steps_[index].work).bodies[body];
      const std::shared_ptr<ExecutableGraph> updated = bodies_of(old)[body]->copy();
      updated->take_work_of(*place);
      place = updated;
    }
  }
  user_objects_ = wanted.user_objects_;
}

cudaGraphExecUpdateResultInfo ExecutableGraph::update(const Graph& graph) {
  const ExecutableGraph wanted(graph);
  const cudaGraphExecUpdateResultInfo info = compare(wanted, graph);
  if (info.result != cudaGraphExecUpdateSuccess) return info;
  if (wanted.conditions_.size() != conditions_.size() || graph.outer != nullptr ||
      wanted.verdict() != cudaGraphInstantiateSuccess)
    return {cudaGraphExecUpdateErrorNotSupported, nullptr, nullptr};
  take_work_of(wanted);
  conditions_ = wanted.conditions_;
  return info;
}

}  // namespace wavecc::core
