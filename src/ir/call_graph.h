// Which functions of a module may call which.
#pragma once

#include <span>
#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

// Functions are named by their index in the module. A call through a pointer may reach any whose address is taken.
class CallGraph {
 public:
  explicit CallGraph(const Module& module);

  std::span<const uint32_t> callees(uint32_t function) const { return nodes_[function].callees; }
  std::span<const uint32_t> address_taken() const { return address_taken_; }
  // The function itself first, then all that it may call, directly or not.
  std::vector<uint32_t> reachable_from(uint32_t function) const;
  // Each function after those that it calls, recursion aside.
  std::span<const uint32_t> callees_first() const { return order_; }

  bool is_recursive(uint32_t function) const { return nodes_[function].is_recursive; }
  bool reaches_recursion(uint32_t function) const { return nodes_[function].reaches_recursion; }

 private:
  struct Node {
    std::vector<uint32_t> callees;
    bool calls_through_pointer = false;
    bool is_recursive = false;
    bool reaches_recursion = false;
  };

  void scan(const Function& function, Node& node);
  void order_callees_first();
  void find_recursion();

  std::vector<Node> nodes_;
  std::vector<uint32_t> address_taken_;
  std::vector<uint32_t> order_;
};

}  // namespace wavecc::ir
