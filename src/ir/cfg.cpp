#include "ir/cfg.h"

#include <algorithm>
#include <optional>

#include "ir/queries.h"
#include "support/error.h"

namespace wavecc::ir {
namespace {

size_t index_in(const SmallVector<BlockId, 2>& blocks, BlockId block) {
  const BlockId* found = std::find(blocks.begin(), blocks.end(), block);
  WAVECC_ASSERT(found != blocks.end());
  return found - blocks.begin();
}

void append_jump(Function& function, BlockId block, SourceLocation location) {
  const Value jump = function.create({.op = Op::Jump, .block = block, .location = location});
  function.blocks[block].body.push_back(jump);
}

}  // namespace

std::span<const Value> phis(const Function& function, BlockId block) {
  const std::vector<Value>& body = function.blocks[block].body;
  size_t count = 0;
  while (count < body.size() && function[body[count]].op == Op::Phi) ++count;
  return {body.data(), count};
}

size_t predecessor_index(const Function& function, BlockId block, BlockId predecessor) {
  return index_in(function.blocks[block].predecessors, predecessor);
}

Value incoming_value(const Function& function, Value phi, BlockId predecessor) {
  return function[phi].operands[predecessor_index(function, function[phi].block, predecessor)];
}

BlockId add_block(Function& function) {
  function.blocks.emplace_back();
  return function.blocks.size() - 1;
}

void add_edge(Function& function, BlockId from, BlockId to) {
  function.blocks[from].successors.push_back(to);
  function.blocks[to].predecessors.push_back(from);
}

void remove_predecessor(Function& function, BlockId block, BlockId predecessor) {
  const size_t index = predecessor_index(function, block, predecessor);
  function.blocks[block].predecessors.erase_at(index);
  for (const Value phi : phis(function, block)) function[phi].operands.erase_at(index);
}

void remove_edge(Function& function, BlockId from, BlockId to) {
  remove_predecessor(function, to, from);
  SmallVector<BlockId, 2>& successors = function.blocks[from].successors;
  successors.erase_at(index_in(successors, to));
  Instruction& last = function[terminator(function, from)];
  last.op = successors.empty() ? Op::Unreachable : Op::Jump;
  last.operands.clear();
}

void redirect_edge(Function& function, BlockId from, BlockId old_to, BlockId new_to) {
  SmallVector<BlockId, 2>& successors = function.blocks[from].successors;
  WAVECC_ASSERT(!successors.contains(new_to));
  remove_predecessor(function, old_to, from);
  successors[index_in(successors, old_to)] = new_to;
  function.blocks[new_to].predecessors.push_back(from);
}

void move_successors(Function& function, BlockId from, BlockId to) {
  function.blocks[to].successors = function.blocks[from].successors;
  function.blocks[from].successors.clear();
  for (const BlockId successor : function.blocks[to].successors)
    function.blocks[successor].predecessors[predecessor_index(function, successor, from)] = to;
}

BlockId split_edge(Function& function, BlockId from, BlockId to) {
  const BlockId middle = add_block(function);
  SmallVector<BlockId, 2>& successors = function.blocks[from].successors;
  successors[index_in(successors, to)] = middle;
  function.blocks[to].predecessors[predecessor_index(function, to, from)] = middle;
  function.blocks[middle].predecessors = {from};
  function.blocks[middle].successors = {to};
  append_jump(function, middle, function[terminator(function, from)].location);
  return middle;
}

BlockId split_block(Function& function, BlockId block, size_t index) {
  const BlockId rest = add_block(function);
  std::vector<Value>& body = function.blocks[block].body;
  function.blocks[rest].body.assign(body.begin() + index, body.end());
  body.resize(index);
  for (const Value value : function.blocks[rest].body) function[value].block = rest;
  move_successors(function, block, rest);
  return rest;
}

BlockId merge_predecessors(Function& function, BlockId block, std::span<const BlockId> predecessors) {
  const std::vector<BlockId> sources(predecessors.begin(), predecessors.end());
  const BlockId merged = add_block(function);
  std::vector<Value> incoming;
  for (const Value phi : phis(function, block)) {
    Instruction choice{.op = Op::Phi, .type = function[phi].type, .block = merged, .location = function[phi].location};
    for (const BlockId source : sources) choice.operands.push_back(incoming_value(function, phi, source));
    const Value first = choice.operands[0];
    if (std::ranges::all_of(choice.operands, [&](Value value) { return value == first; })) {
      incoming.push_back(first);
    } else {
      incoming.push_back(function.create(std::move(choice)));
      function.blocks[merged].body.push_back(incoming.back());
    }
  }
  for (const BlockId source : sources) redirect_edge(function, source, block, merged);
  append_jump(function, merged, function[terminator(function, sources[0])].location);
  add_edge(function, merged, block);
  for (size_t i = 0; i < incoming.size(); ++i) function[function.blocks[block].body[i]].operands.push_back(incoming[i]);
  return merged;
}

std::vector<BlockId> reverse_post_order(const Function& function) {
  constexpr uint8_t kUnseen = UINT8_MAX;
  std::vector<uint8_t> successors_left(function.blocks.size(), kUnseen);
  std::vector<BlockId> order;
  order.reserve(function.blocks.size());
  SmallVector<BlockId, 32> path;
  auto enter = [&](BlockId block) {
    successors_left[block] = function.blocks[block].successors.size();
    path.push_back(block);
  };
  enter(0);
  while (!path.empty()) {
    const BlockId block = path.back();
    if (successors_left[block] == 0) {
      order.push_back(block);
      path.pop_back();
      continue;
    }
    const BlockId next = function.blocks[block].successors[--successors_left[block]];
    if (successors_left[next] == kUnseen) enter(next);
  }
  std::ranges::reverse(order);
  return order;
}

void reorder_blocks(Function& function, std::span<const BlockId> order) {
  if (order.size() == function.blocks.size() && std::ranges::is_sorted(order)) return;
  std::vector<BlockId> renumbered(function.blocks.size(), kNoBlock);
  for (size_t i = 0; i < order.size(); ++i) renumbered[order[i]] = i;
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    if (renumbered[block] != kNoBlock) continue;
    for (const BlockId successor : function.blocks[block].successors)
      if (renumbered[successor] != kNoBlock) remove_predecessor(function, successor, block);
  }
  std::vector<Block> blocks;
  blocks.reserve(order.size());
  for (const BlockId old : order) {
    Block& block = blocks.emplace_back(std::move(function.blocks[old]));
    for (BlockId& predecessor : block.predecessors) predecessor = renumbered[predecessor];
    for (BlockId& successor : block.successors) successor = renumbered[successor];
    if (renumbered[old] == old) continue;
    for (const Value value : block.body) function[value].block = renumbered[old];
  }
  function.blocks = std::move(blocks);
}

void remove_unreachable_blocks(Function& function) { reorder_blocks(function, reverse_post_order(function)); }

void Replacements::replace(Value old_value, Value new_value) {
  new_value = resolve(new_value);
  WAVECC_ASSERT(new_value && old_value != new_value);
  if (old_value.index >= targets_.size()) targets_.resize(2 * size_t{old_value.index} + 1);
  targets_[old_value.index] = new_value;
}

void Replacements::apply(Function& function) {
  if (empty()) return;
  for (Block& block : function.blocks) {
    std::erase_if(block.body, [&](Value value) { return is_replaced(value); });
    for (const Value value : block.body) resolve_operands(function[value]);
  }
  targets_.clear();
}

std::vector<uint32_t> count_uses(const Function& function) {
  std::vector<uint32_t> uses(function.value_count());
  for (const Block& block : function.blocks)
    for (const Value value : block.body)
      for (const Value operand : function[value].operands) ++uses[operand.index];
  return uses;
}

void compact_values(Function& function) {
  std::vector<Value> renumbered(function.value_count());
  std::vector<Instruction> old = std::move(function.instructions);
  const std::vector<StackSlot> old_slots = std::move(function.stack_slots);
  function.instructions.clear();
  function.stack_slots.clear();
  function.leaves.clear();
  function.instructions.reserve(old.size());
  for (Block& block : function.blocks) {
    for (Value& value : block.body) value = renumbered[value.index] = function.create(std::move(old[value.index]));
  }
  const size_t placed = function.value_count();
  std::vector<std::optional<uint64_t>> new_slots(old_slots.size());
  auto renumber_slot = [&](uint64_t& slot) {
    if (!new_slots[slot]) {
      new_slots[slot] = function.stack_slots.size();
      function.stack_slots.push_back(old_slots[slot]);
    }
    slot = *new_slots[slot];
  };
  for (size_t index = 0; index < placed; ++index) {
    if (marks_slot(function.instructions[index].op)) renumber_slot(function.instructions[index].immediate);
    for (size_t i = 0; i < function.instructions[index].operands.size(); ++i) {
      const uint32_t operand = function.instructions[index].operands[i].index;
      if (!renumbered[operand]) {
        Instruction& leaf = old[operand];
        if (leaf.op == Op::StackAddress) renumber_slot(leaf.immediate);
        renumbered[operand] = function.leaf(leaf.op, leaf.type, leaf.immediate);
      }
      function.instructions[index].operands[i] = renumbered[operand];
    }
  }
}

}  // namespace wavecc::ir
