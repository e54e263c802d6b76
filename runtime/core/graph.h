// Graphs of work. One runs by entering its nodes into a stream in an order that respects its edges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/core/conditions.h"
#include "runtime/core/work.h"

namespace wavecc::core {

class Graph;

// Calls the program's destructor when the program and all graphs have let go of it.
struct UserObject {
  UserObject(void* object, cudaHostFn_t destructor) : pointer(object), destroy(destructor) {}
  ~UserObject() { destroy(pointer); }
  UserObject(const UserObject&) = delete;
  UserObject& operator=(const UserObject&) = delete;

  void* const pointer;
  const cudaHostFn_t destroy;
};

using UserObjects = std::vector<std::shared_ptr<UserObject>>;

struct Node {
  Graph* graph = nullptr;
  uint64_t id = 0;           // Never reused, unlike an address.
  uint64_t original_id = 0;  // In a clone: the node that this is a copy of.
  Work work;
  std::vector<Node*> dependencies = {};
  std::shared_ptr<Graph> child = {};           // Of a child-graph node, whose work is made from it at instantiation.
  std::vector<void*> argument_addresses = {};  // What cudaGraphKernelNodeGetParams last handed out.
  std::vector<std::shared_ptr<Graph>> bodies = {};  // Of a conditional node.
  std::vector<cudaGraph_t> body_handles = {};       // The array that the program was given.
};

inline cudaGraphNode_t handle_of(const Node* node) {
  return reinterpret_cast<cudaGraphNode_t>(const_cast<Node*>(node));
}

// As in CUDA, one thread at a time may use a graph.
class Graph {
 public:
  Graph() = default;
  ~Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  const std::vector<std::shared_ptr<Node>>& nodes() const { return nodes_; }
  Node& add(Work work, std::vector<Node*> dependencies);
  // The node gets its own copy of the child, which has a handle but cannot be destroyed through it.
  Node& add_child(const Graph& child, std::vector<Node*> dependencies);
  // With empty bodies. The handle must be of this graph or of one around it, and must have no node yet.
  Node& add_conditional(const cudaConditionalNodeParams& parameters, std::vector<Node*> dependencies);
  void remove(const Node& node);
  // Throws unless each is a node of this graph.
  std::vector<Node*> find(const cudaGraphNode_t* handles, size_t count) const;
  // As in CUDA, a graph with conditions cannot be copied.
  std::shared_ptr<Graph> clone() const;
  bool has_conditions() const;
  // Each after its dependencies, and otherwise in the order of their creation. Throws if there is a cycle.
  std::vector<const Node*> sorted() const;

  bool is_child = false;
  const Graph* outer = nullptr;  // Of a conditional node's body, while the node exists.
  Conditions conditions;
  std::weak_ptr<const ExecutableGraph> instance;  // A graph with conditions has one at a time.
  UserObjects user_objects;                       // Once for each reference.

 private:
  std::vector<std::shared_ptr<Node>> nodes_;
};

// A snapshot of a graph, which no longer depends on it.
class ExecutableGraph {
 public:
  struct Step {
    uint64_t node_id = 0;
    Work work;
    std::vector<size_t> dependencies = {};
    bool is_enabled = true;
  };

  explicit ExecutableGraph(const Graph& graph, uint64_t flags = 0);

  uint64_t flags() const { return flags_; }
  // Whether CUDA's rules for conditional nodes allow it.
  cudaGraphInstantiateResult verdict() const;
  void enqueue_in(Stream& stream) const;
  // The launches of one graph never overlap, even in different streams.
  void launch(const std::shared_ptr<Stream>& stream);
  // Also within the body of a conditional node.
  Step& step_for(const Node& node);
  // Takes the parameters of a graph of the same shape.
  cudaGraphExecUpdateResultInfo update(const Graph& graph);

 private:
  // A launch that has yet to run shares the bodies of conditional nodes, so a change is made to a copy.
  std::shared_ptr<ExecutableGraph> copy() const;
  bool has_step_for(const Node& node) const;
  bool suits_body() const;
  cudaGraphExecUpdateResultInfo compare(const ExecutableGraph& wanted, const Graph& graph) const;
  void take_work_of(const ExecutableGraph& wanted);

  uint64_t flags_;
  Conditions conditions_;        // With those of its bodies.
  Conditions first_conditions_;  // Before any update.
  std::vector<Step> steps_;
  UserObjects user_objects_;
  std::mutex launch_mutex_;
  std::weak_ptr<Stream> last_stream_;
};

using Graphs = HandleTable<Graph, cudaErrorInvalidValue>;
using Nodes = HandleTable<Node, cudaErrorInvalidValue>;
using ExecutableGraphs = HandleTable<ExecutableGraph, cudaErrorInvalidValue>;

}  // namespace wavecc::core
