// Puts loops in the shapes that later passes and the back end rely on.
#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/loops.h"
#include "opt/alias.h"
#include "opt/cloning.h"
#include "opt/cost.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

constexpr size_t kMaxRotatedCost = 32;

// The block that follows a header which tests for the end of its loop, if that test is worth copying.
BlockId block_after_test(const Function& function, const LoopForest& loops, LoopId id) {
  const Loop& loop = loops[id];
  const Block& header = function.blocks[loop.header];
  auto is_inside = [&](BlockId block) { return loops.contains(id, block); };
  // A copy of a sync would part the threads that run it together, and one of a polling access gains nothing.
  auto must_stay_single = [&](Value value) {
    return has_property(function[value].op, kConvergent) || is_ordered_access(function[value]);
  };
  // A latch that only jumps back is just part of the edge before it.
  BlockId last = loop.latch;
  const Block& latch = function.blocks[last];
  if (latch.body.size() == 1 && latch.successors.size() == 1 && latch.predecessors.size() == 1)
    last = latch.predecessors[0];
  if (std::ranges::all_of(header.successors, is_inside) ||
      !std::ranges::all_of(function.blocks[last].successors, is_inside) ||
      cost_of(function, {&loop.header, 1}) > kMaxRotatedCost || std::ranges::any_of(header.body, must_stay_single))
    return kNoBlock;
  return *std::ranges::find_if(header.successors, is_inside);
}

// Each value that the rest of the loop takes from the header is about to become a phi, which would hide that it is the
// same on every trip.
void hoist_from_header(Function& function, const LoopForest& loops, LoopId id) {
  Builder builder(function);
  builder.insert_before_terminator(loops[id].preheader);
  const auto is_inside = [&](Value operand) { return loops.contains(id, function[operand].block); };
  std::vector<Value>& body = function.blocks[loops[id].header].body;
  for (const Value value : body)
    if (has_property(function[value].op, kPure) && std::ranges::none_of(function[value].operands, is_inside))
      builder.place(value);
  std::erase_if(body, [&](Value value) { return function[value].block != loops[id].header; });
}

}  // namespace

// Gives each loop a preheader and a single latch. Threads that take different back edges meet again in the latch.
bool canonicalise_loops(Function& function, const Context&) {
  const BlockId block_count = function.blocks.size();
  for (BlockId header = 0; header < block_count; ++header) {
    SmallVector<BlockId, 4> entries;
    SmallVector<BlockId, 4> latches;
    for (const BlockId predecessor : function.blocks[header].predecessors)
      (predecessor < header ? entries : latches).push_back(predecessor);
    if (latches.empty()) continue;
    if (entries.size() > 1 || function.blocks[entries[0]].successors.size() > 1)
      merge_predecessors(function, header, entries);
    if (latches.size() > 1) merge_predecessors(function, header, latches);
  }
  if (function.blocks.size() == block_count) return false;
  remove_unreachable_blocks(function);
  return true;
}

// Turns `while (c) body` into `if (c) do body while (c)`: a trip then has one branch, and the body is sure to run
// once the loop is entered, so its loads can be hoisted.
bool rotate_loops(Function& function, const Context& context) {
  const bool changed = canonicalise_loops(function, context);
  const LoopForest& loops = context.analyses.loops();
  std::vector<uint32_t> region_of(function.blocks.size(), kNoRegion);
  std::vector<LoopId> chosen;
  for (LoopId id = 0; id < loops.size(); ++id) {
    const BlockId next = block_after_test(function, loops, id);
    if (next == kNoBlock) continue;
    hoist_from_header(function, loops, id);
    function.blocks[next].unroll = std::exchange(function.blocks[loops[id].header].unroll, 0);
    region_of[loops[id].header] = id;
    chosen.push_back(id);
  }
  if (chosen.empty()) return changed;
  demote_escaping_values(function, region_of);
  Peeler peeler(function);
  for (const LoopId id : chosen) peeler.peel({&loops[id].header, 1}, loops[id].preheader);
  remove_unreachable_blocks(function);
  canonicalise_loops(function, context);
  promote_stack_slots(function, context);
  return true;
}

}  // namespace wavecc::opt
