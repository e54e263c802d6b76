// Two passes on what loops do to memory: removing loops that do nothing, and keeping in a register a location that a
// loop keeps updating.
#include <algorithm>
#include <utility>
#include <vector>

#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/alias.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

constexpr size_t kMaxAccesses = 128;
constexpr size_t kMaxPromoted = 16;

struct Edge {
  BlockId from;
  BlockId to;
};

std::vector<Edge> exits_of(const Function& function, const LoopForest& loops, LoopId loop) {
  std::vector<Edge> exits;
  for (const BlockId block : loops[loop].blocks)
    for (const BlockId next : function.blocks[block].successors)
      if (!loops.contains(loop, next)) exits.push_back({block, next});
  return exits;
}

class StoreSinker {
 public:
  StoreSinker(Function& function, const Context& context)
      : function_(function),
        dominators_(context.analyses.dominators()),
        loops_(context.analyses.loops()),
        aliases_(context.analyses.aliases()),
        builder_(function) {}

  bool run() {
    bool changed = false;
    for (LoopId loop = 0; loop < loops_.size(); ++loop) {
      const std::vector<Value> accesses = plain_accesses(loop);
      const std::vector<Edge> exits = accesses.empty() ? std::vector<Edge>() : exits_of(function_, loops_, loop);
      if (exits.size() != 1) continue;
      std::vector<Value> stores;
      for (const Value access : accesses) {
        auto is_same = [&](Value store) { return starts_alike(store, access); };
        if (stores.size() < kMaxPromoted && can_sink(loop, access, accesses, exits[0].from) &&
            std::ranges::none_of(stores, is_same))
          stores.push_back(access);
      }
      if (stores.empty()) continue;
      const BlockId after = split_edge(function_, exits[0].from, exits[0].to);
      for (const Value store : stores) sink(loop, store, accesses, after);
      changed = true;
    }
    return changed;
  }

 private:
  bool starts_alike(Value first, Value second) const {
    const OffsetAddress x = split_offset(function_, function_[first].operands[0]);
    const OffsetAddress y = split_offset(function_, function_[second].operands[0]);
    return x.base == y.base && x.offset == y.offset;
  }

  // What has been sunk out of an enclosing loop.
  bool is_in_new_slot(const Instruction& access) const {
    const Instruction& address = function_[access.operands[0]];
    return address.op == Op::StackAddress && address.immediate >= first_new_slot_;
  }

  // None if the loop does anything else with memory.
  std::vector<Value> plain_accesses(LoopId loop) const {
    std::vector<Value> accesses;
    for (const BlockId block : loops_[loop].blocks) {
      for (const Value value : function_.blocks[block].body) {
        const Instruction& access = function_[value];
        if (!has_property(access.op, kReads) && !has_property(access.op, kWrites)) continue;
        if (!is_access(access.op) || is_ordered_access(access) || accesses.size() == kMaxAccesses) return {};
        if (!is_in_new_slot(access)) accesses.push_back(value);
      }
    }
    return accesses;
  }

  // The store must run before the loop can end, or sinking it would add a write that other threads could see.
  bool can_sink(LoopId loop, Value value, const std::vector<Value>& accesses, BlockId exiting) const {
    const Instruction& store = function_[value];
    if (store.op != Op::Store || !dominators_.dominates(store.block, exiting)) return false;
    const Location location = aliases_.location_of(store);
    if (loops_.contains(loop, function_[location.base].block)) return false;
    return std::ranges::all_of(accesses, [&](Value other) {
      const Location touched = aliases_.location_of(function_[other]);
      return starts_alike(other, value) ? touched.size == location.size : !aliases_.may_overlap(location, touched);
    });
  }

  void sink(LoopId loop, Value value, const std::vector<Value>& accesses, BlockId after) {
    const Instruction store = function_[value];
    const Type type = accessed_type(function_, store);
    const auto [base, offset] = split_offset(function_, store.operands[0]);
    const Value slot = builder_.create_stack_slot(accessed_bytes(function_, store), 1);
    const Access in_slot{.width = store.width};
    builder_.set_location(store.location);
    builder_.insert_before_terminator(loops_[loop].preheader);
    const Value address = builder_.type_of(base) == Type::Ptr ? builder_.pointer_add(base, offset)
                                                              : builder_.binary(Op::Add, base, offset);
    builder_.store(slot, builder_.load(type, address, access_of(store)), in_slot);
    builder_.insert_before_terminator(after);
    builder_.store(address, builder_.load(type, slot, in_slot), access_of(store));
    for (const Value access : accesses)
      if (access != value && starts_alike(access, value)) function_[access].operands[0] = slot;
    function_[value].operands[0] = slot;
  }

  Function& function_;
  const Dominators& dominators_;
  const LoopForest& loops_;
  const AliasAnalysis& aliases_;
  Builder builder_;
  const size_t first_new_slot_ = function_.stack_slots.size();
};

}  // namespace

bool sink_stores(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  if (!StoreSinker(function, context).run()) return false;
  remove_unreachable_blocks(function);
  promote_stack_slots(function, context);
  return true;
}

// C++ lets us assume that a loop with no side effects ends. One with no way out at all is left to spin.
bool remove_idle_loops(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  const LoopForest& loops = context.analyses.loops();
  std::vector<uint8_t> is_needed(loops.size());
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    for (const Value value : function.blocks[block].body) {
      const Instruction& instruction = function[value];
      if (has_side_effects(instruction) && !has_property(instruction.op, kTerminator))
        for (LoopId loop = loops.loop_of(block); loop != kNoLoop; loop = loops[loop].parent) is_needed[loop] = 1;
      for (const Value operand : instruction.operands) {
        LoopId loop = loops.loop_of(function[operand].block);
        for (; loop != kNoLoop && !loops.contains(loop, block); loop = loops[loop].parent) is_needed[loop] = 1;
      }
    }
  }
  std::vector<std::pair<LoopId, Edge>> idle;
  for (LoopId loop = 0; loop < loops.size(); ++loop) {
    const std::vector<Edge> exits = is_needed[loop] ? std::vector<Edge>() : exits_of(function, loops, loop);
    if (exits.size() == 1) idle.emplace_back(loop, exits[0]);
  }
  for (const auto& [loop, exit] : idle) {
    redirect_edge(function, loops[loop].preheader, loops[loop].header, exit.to);
    for (const Value phi : phis(function, exit.to))
      function[phi].operands.push_back(incoming_value(function, phi, exit.from));
  }
  if (!idle.empty()) remove_unreachable_blocks(function);
  return !idle.empty();
}

}  // namespace wavecc::opt
