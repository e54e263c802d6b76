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

struct Node {
  Graph* graph = nullptr;
  uint64_t id = 0;           // Never reused, unlike an address.
  uint64_t original_id = 0;  // In a clone: the node that this is a copy of.
  Work work;
  std::vector<Node*> dependencies = {};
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
  void remove(const Node& node);
  std::shared_ptr<Graph> clone() const;
  // Each after its dependencies, and otherwise in the order of their creation. Throws if there is a cycle.
  std::vector<const Node*> sorted() const;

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

  explicit ExecutableGraph(const Graph& graph);

  void enqueue_in(Stream& stream) const;
  // The launches of one graph never overlap, even in different streams.
  void launch(const std::shared_ptr<Stream>& stream);
  Step& step_for(const Node& node);
  // Takes the parameters of a graph of the same shape.
  cudaGraphExecUpdateResultInfo update(const Graph& graph);

 private:
  std::vector<Step> steps_;
  std::mutex launch_mutex_;
  std::weak_ptr<Stream> last_stream_;
};

// From the pool that cudaDeviceGetGraphMemAttribute reports on.
Allocation allocate_for_graph(int device, size_t size);

using Graphs = HandleTable<Graph, cudaErrorInvalidValue>;
using Nodes = HandleTable<Node, cudaErrorInvalidValue>;
using ExecutableGraphs = HandleTable<ExecutableGraph, cudaErrorInvalidValue>;

}  // namespace wavecc::core
