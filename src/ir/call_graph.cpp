#include "ir/call_graph.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "support/sorted.h"

namespace wavecc::ir {

CallGraph::CallGraph(const Module& module) : nodes_(module.functions.size()) {
  for (size_t index = 0; index < nodes_.size(); ++index) scan(module.functions[index], nodes_[index]);
  for (const Global& global : module.globals)
    for (const PointerInitialiser& pointer : global.pointers)
      if (pointer.is_function) address_taken_.push_back(pointer.target);
  sort_and_merge(address_taken_);
  std::erase_if(address_taken_, [&](uint32_t function) { return module.functions[function].is_kernel; });
  for (Node& node : nodes_) {
    if (node.calls_through_pointer)
      node.callees.insert(node.callees.end(), address_taken_.begin(), address_taken_.end());
    sort_and_merge(node.callees);
  }
  order_callees_first();
  find_recursion();
}

void CallGraph::scan(const Function& function, Node& node) {
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& user = function[value];
      for (size_t index = 0; index < user.operands.size(); ++index) {
        const Instruction& operand = function[user.operands[index]];
        const bool is_callee = user.op == Op::Call && index == 0;
        if (operand.op == Op::FunctionAddress) {
          (is_callee ? node.callees : address_taken_).push_back(operand.immediate);
        } else if (is_callee) {
          node.calls_through_pointer = true;
        }
      }
    }
  }
}

void CallGraph::order_callees_first() {
  std::vector<bool> is_seen(nodes_.size());
  std::vector<std::pair<uint32_t, size_t>> path;  // each function with how many of its callees have been followed
  for (uint32_t root = 0; root < nodes_.size(); ++root) {
    if (!is_seen[root]) path.emplace_back(root, 0);
    is_seen[root] = true;
    while (!path.empty()) {
      const uint32_t function = path.back().first;
      if (path.back().second == callees(function).size()) {
        order_.push_back(function);
        path.pop_back();
      } else if (const uint32_t callee = callees(function)[path.back().second++]; !is_seen[callee]) {
        is_seen[callee] = true;
        path.emplace_back(callee, 0);
      }
    }
  }
}

// Kosaraju's second search: backwards along the calls, in the reverse of that order, it finds one cycle at a time.
void CallGraph::find_recursion() {
  constexpr uint32_t kUnseen = UINT32_MAX;
  std::vector<std::vector<uint32_t>> callers(nodes_.size());
  for (uint32_t function = 0; function < nodes_.size(); ++function)
    for (const uint32_t callee : callees(function)) callers[callee].push_back(function);
  std::vector<uint32_t> component(nodes_.size(), kUnseen);
  std::vector<uint32_t> work;
  for (size_t index = order_.size(); index-- > 0;) {
    const uint32_t root = order_[index];
    if (component[root] != kUnseen) continue;
    component[root] = root;
    for (work = {root}; !work.empty();) {
      const uint32_t function = work.back();
      work.pop_back();
      for (const uint32_t caller : callers[function]) {
        if (component[caller] == kUnseen) {
          component[caller] = root;
          work.push_back(caller);
        }
        nodes_[function].is_recursive |= component[caller] == root;
      }
    }
  }
  for (const uint32_t function : order_) {
    nodes_[function].reaches_recursion =
        is_recursive(function) ||
        std::ranges::any_of(callees(function), [&](uint32_t callee) { return reaches_recursion(callee); });
  }
}

std::vector<uint32_t> CallGraph::reachable_from(uint32_t function) const {
  std::vector<uint32_t> found{function};
  std::unordered_set<uint32_t> seen{function};
  for (size_t next = 0; next < found.size(); ++next)
    for (const uint32_t callee : callees(found[next]))
      if (seen.insert(callee).second) found.push_back(callee);
  return found;
}

}  // namespace wavecc::ir
