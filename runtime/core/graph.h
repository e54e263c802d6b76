// Graphs of work. One runs by entering its nodes into a stream in an order that respects its edges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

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
  void remove(const Node& node);
  // Throws unless each is a node of this graph.
  std::vector<Node*> find(const cudaGraphNode_t* handles, size_t count) const;
  std::shared_ptr<Graph> clone() const;
  // Each after its dependencies, and otherwise in the order of their creation. Throws if there is a cycle.
  std::vector<const Node*> sorted() const;

  bool is_child = false;
  UserObjects user_objects;  // Once for each reference.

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
  void enqueue_in(Stream& stream) const;
  // The launches of one graph never overlap, even in different streams.
  void launch(const std::shared_ptr<Stream>& stream);
  Step& step_for(const Node& node);
  // Takes the parameters of a graph of the same shape.
  cudaGraphExecUpdateResultInfo update(const Graph& graph);

 private:
  uint64_t flags_;
  std::vector<Step> steps_;
  UserObjects user_objects_;
  std::mutex launch_mutex_;
  std::weak_ptr<Stream> last_stream_;
};

using Graphs = HandleTable<Graph, cudaErrorInvalidValue>;
using Nodes = HandleTable<Node, cudaErrorInvalidValue>;
using ExecutableGraphs = HandleTable<ExecutableGraph, cudaErrorInvalidValue>;

}  // namespace wavecc::core
