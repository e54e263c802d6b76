#include "simt/structure.h"

#include <algorithm>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "support/error.h"

namespace wavecc::simt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

// `if (c) return;` would otherwise be an arm of its own, with a mask to save and restore. Gives whether no way to the
// block is left.
bool bypass_bare_return(ir::Function& function, BlockId block, BlockId exit) {
  if (block == 0 || function.blocks[block].body.size() != 1) return false;
  const SmallVector<BlockId, 2> predecessors = function.blocks[block].predecessors;
  for (const BlockId predecessor : predecessors) {
    if (!function.blocks[predecessor].successors.contains(exit)) ir::redirect_edge(function, predecessor, block, exit);
  }
  return function.blocks[block].predecessors.empty();
}

BlockId unify_exits(ir::Function& function) {
  ir::Builder builder(function);
  const BlockId exit = builder.create_block();
  const bool has_result = function.result != Type::Void;
  const Value result = has_result ? builder.phi(exit, function.result) : Value{};
  for (BlockId block = 0; block < exit; ++block) {
    if (!function.blocks[block].successors.empty()) continue;
    if (!has_result && bypass_bare_return(function, block, exit)) continue;
    const ir::Instruction last = function[ir::terminator(function, block)];
    function.blocks[block].body.pop_back();
    builder.append_to(block);
    builder.set_location(last.location);
    builder.jump(exit);
    if (!has_result) continue;
    const Value returned = last.operands.empty() ? builder.undefined(function.result) : last.operands[0];
    function[result].operands.push_back(returned);
  }
  builder.append_to(exit);
  builder.return_value(result);
  return exit;
}

bool has_exit(const ir::Function& function, const ir::LoopForest& loops, ir::LoopId loop) {
  return std::ranges::any_of(loops[loop].blocks, [&](BlockId block) {
    return std::ranges::any_of(function.blocks[block].successors,
                               [&](BlockId successor) { return !loops.contains(loop, successor); });
  });
}

BlockId single_jump_from(ir::Function& function, BlockId header, const std::vector<BlockId>& predecessors) {
  if (predecessors.size() > 1) return ir::merge_predecessors(function, header, predecessors);
  const bool only_jumps = function.blocks[predecessors[0]].successors.size() == 1;
  return only_jumps ? predecessors[0] : ir::split_edge(function, predecessors[0], header);
}

// Gives an endless loop an edge to the exit that is never taken.
void add_false_exit(ir::Function& function, BlockId latch, BlockId exit) {
  const BlockId rest = ir::split_block(function, latch, function.blocks[latch].body.size() - 1);
  ir::Builder builder(function);
  builder.append_to(latch);
  builder.branch(builder.boolean(true), rest, exit);
  for (const Value phi : ir::phis(function, exit)) {
    const Value nothing = builder.undefined(function[phi].type);
    function[phi].operands.push_back(nothing);
  }
}

void shape_loops(ir::Function& function, BlockId exit) {
  const ir::Dominators dominators(function);
  const ir::LoopForest loops(function, dominators);
  WAVECC_ASSERT(loops.is_reducible());
  struct Edges {
    std::vector<BlockId> entering;
    std::vector<BlockId> returning;
    bool is_endless = false;
  };
  std::vector<Edges> edges(loops.size());
  for (ir::LoopId loop = 0; loop < loops.size(); ++loop) {
    for (const BlockId predecessor : function.blocks[loops[loop].header].predecessors) {
      (loops.contains(loop, predecessor) ? edges[loop].returning : edges[loop].entering).push_back(predecessor);
    }
    edges[loop].is_endless = !has_exit(function, loops, loop);
  }
  for (ir::LoopId loop = 0; loop < loops.size(); ++loop) {
    const BlockId header = loops[loop].header;
    single_jump_from(function, header, edges[loop].entering);
    const BlockId latch = single_jump_from(function, header, edges[loop].returning);
    if (edges[loop].is_endless) add_false_exit(function, latch, exit);
  }
}

// Orders the tree in which a block's parent is its dominator, or the header of the outermost loop that it has left.
class BlockOrder {
 public:
  explicit BlockOrder(const ir::Function& function)
      : function_(function), dominators_(function), loops_(function, dominators_), nodes_(function.blocks.size()) {}

  std::vector<BlockId> compute() {
    build_tree();
    std::vector<BlockId> order;
    std::vector<BlockId> stack = {0};
    while (!stack.empty()) {
      const BlockId block = stack.back();
      stack.pop_back();
      order.push_back(block);
      put_barrier_last(block);
      const Node& node = nodes_[block];
      stack.insert(stack.end(), node.after_loop.begin(), node.after_loop.end());
      stack.insert(stack.end(), node.children.begin(), node.children.end());
    }
    return order;
  }

 private:
  struct Node {  // both lists are in reverse order
    SmallVector<BlockId, 4> children;
    SmallVector<BlockId, 2> after_loop;
    bool has_barrier = false;  // somewhere in its subtree
  };

  void build_tree() {
    const auto order = dominators_.order();
    for (size_t index = order.size(); index-- > 1;) {
      const BlockId block = order[index];
      BlockId parent = dominators_.parent(block);
      bool left_loop = false;
      for (ir::LoopId loop = loops_.loop_of(parent); loop != ir::kNoLoop && !loops_.contains(loop, block);
           loop = loops_[loop].parent) {
        parent = loops_[loop].header;
        left_loop = true;
      }
      if (left_loop) {
        nodes_[parent].after_loop.push_back(block);
      } else {
        nodes_[parent].children.push_back(block);
      }
      nodes_[block].has_barrier |= std::ranges::any_of(function_.blocks[block].body, [&](Value value) {
        return function_[value].op == Op::Barrier || function_[value].op == Op::WarpSync;
      });
      nodes_[parent].has_barrier |= nodes_[block].has_barrier;
    }
  }

  // Lanes that go to a barrier must see what is written by those that go on to finish. If those run first, lockstep
  // is enough. A block with one predecessor can always be moved to the front.
  void put_barrier_last(BlockId block) {
    auto& children = nodes_[block].children;
    if (children.empty() || !nodes_[children.back()].has_barrier) return;
    const auto other = std::ranges::find_if(children, [&](BlockId child) {
      return !nodes_[child].has_barrier && function_.blocks[child].predecessors.size() == 1;
    });
    if (other != children.end()) std::rotate(other, other + 1, children.end());
  }

  const ir::Function& function_;
  ir::Dominators dominators_;
  ir::LoopForest loops_;
  std::vector<Node> nodes_;
};

}  // namespace

void widen_boolean_phis(ir::Function& function) {
  ir::Builder builder(function);
  ir::Replacements replacements;
  std::vector<std::pair<Value, Value>> widened;  // each I1 phi with the I32 phi that takes its place
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    const std::vector<Value> phis(ir::phis(function, block).begin(), ir::phis(function, block).end());
    for (const Value phi : phis) {
      if (function[phi].type != Type::I1) continue;
      const Value wide = builder.phi(block, Type::I32);
      builder.insert_at(block, ir::phis(function, block).size());
      replacements.replace(phi, builder.compare(Op::NotEqual, wide, uint64_t{0}));
      widened.emplace_back(phi, wide);
    }
  }
  std::ranges::sort(widened);
  for (const auto& [phi, wide] : widened) {
    for (size_t index = 0; index < function[phi].operands.size(); ++index) {
      const Value source = function[phi].operands[index];
      const auto twin = std::ranges::lower_bound(widened, std::pair(source, Value{0}));
      Value wide_source;
      if (twin != widened.end() && twin->first == source) {
        wide_source = twin->second;
      } else if (function[source].op == Op::Constant || function[source].op == Op::Undefined) {
        wide_source = function.leaf(function[source].op, Type::I32, function[source].immediate);
      } else {
        builder.insert_before_terminator(function.blocks[function[wide].block].predecessors[index]);
        wide_source = builder.convert(Op::ZeroExtend, Type::I32, source);
      }
      function[wide].operands.push_back(wide_source);
    }
  }
  replacements.apply(function);
}

void structure_control_flow(ir::Function& function) {
  shape_loops(function, unify_exits(function));
  widen_boolean_phis(function);
  ir::reorder_blocks(function, BlockOrder(function).compute());
  WAVECC_ASSERT(function.blocks.back().successors.empty());
}

}  // namespace wavecc::simt
