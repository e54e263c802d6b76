// Removes instructions that nothing observable depends on. Marking from the side effects, rather than counting uses,
// also removes dead cycles of phis.
#include <algorithm>
#include <vector>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/passes.h"

namespace wavecc::opt {

bool remove_dead_code(Function& function, const Context&) {
  std::vector<uint8_t> is_live(function.value_count());
  std::vector<Value> work;
  work.reserve(function.value_count());
  auto mark = [&](Value value) {
    if (is_live[value.index]) return;
    is_live[value.index] = 1;
    work.push_back(value);
  };
  for (const Block& block : function.blocks)
    for (const Value value : block.body)
      if (has_side_effects(function[value])) mark(value);
  for (size_t next = 0; next < work.size(); ++next)
    for (const Value operand : function[work[next]].operands) mark(operand);
  // The marks of a slot last as long as anything else names it.
  std::vector<uint8_t> is_slot_used(function.stack_slots.size());
  for (const Value value : work)
    if (function[value].op == Op::StackAddress) is_slot_used[function[value].immediate] = 1;
  auto is_dead = [&](Value value) {
    return !is_live[value.index] && !(marks_slot(function[value].op) && is_slot_used[function[value].immediate]);
  };

  size_t removed = 0;
  for (Block& block : function.blocks) removed += std::erase_if(block.body, is_dead);
  // Every pass keeps tables by value, so it pays to close the gaps once they outnumber what is left.
  // That also drops unused slots, and several passes have nothing to do once the last has gone.
  const bool has_only_unused_slots = !is_slot_used.empty() && std::ranges::count(is_slot_used, 1) == 0;
  if (2 * work.size() < function.value_count() || has_only_unused_slots) compact_values(function);
  return removed > 0;
}

}  // namespace wavecc::opt
