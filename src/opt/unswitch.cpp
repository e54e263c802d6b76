// Makes two loops of a short one that branches on a flag, or on anything else that is the same on every trip and in
// every lane. Each is then straight, and can be unrolled and scheduled as a whole.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ir/cfg.h"
#include "ir/loops.h"
#include "opt/cloning.h"
#include "opt/cost.h"
#include "opt/uniformity_guess.h"

namespace wavecc::opt {
namespace {

constexpr size_t kMaxLoopCost = 100;

Value invariant_condition(const Function& function, const LoopForest& loops, LoopId id,
                          std::optional<UniformityGuess>& uniformity) {
  const Loop& loop = loops[id];
  if (!loop.is_innermost || loop.blocks.size() == 1 || cost_of(function, loop.blocks) > kMaxLoopCost) return {};
  Value found;
  for (const BlockId block : loop.blocks) {
    // The guess may be wrong, and threads in different copies would then not meet.
    if (std::ranges::any_of(function.blocks[block].body,
                            [&](Value value) { return has_property(function[value].op, kConvergent); }))
      return {};
    const Instruction& last = function[terminator(function, block)];
    if (found || last.op != Op::Branch) continue;
    // One from another loop that may be copied would not be at hand in the preheader.
    const LoopId home = loops.loop_of(function[last.operands[0]].block);
    if (home != kNoLoop && loops[home].is_innermost) continue;
    if (!uniformity) uniformity.emplace(function);
    if (uniformity->seems_uniform(last.operands[0])) found = last.operands[0];
  }
  return found;
}

}  // namespace

// It is left to the simplifier to see which way each copy's branches go.
bool unswitch_loops(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  const LoopForest& loops = context.analyses.loops();
  std::optional<UniformityGuess> uniformity;
  std::vector<std::pair<LoopId, Value>> chosen;
  std::vector<uint32_t> region_of(function.blocks.size(), kNoRegion);
  for (LoopId id = 0; id < loops.size(); ++id) {
    const Value condition = invariant_condition(function, loops, id, uniformity);
    if (!condition) continue;
    chosen.emplace_back(id, condition);
    for (const BlockId block : loops[id].blocks) region_of[block] = id;
  }
  if (chosen.empty()) return false;
  demote_escaping_values(function, region_of);
  for (const auto& [id, condition] : chosen) copy_loop(function, loops[id], condition);
  remove_unreachable_blocks(function);
  canonicalise_loops(function, context);
  promote_stack_slots(function, context);
  return true;
}

}  // namespace wavecc::opt
