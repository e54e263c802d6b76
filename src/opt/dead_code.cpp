// Removes instructions that nothing observable depends on. Marking from the side effects, rather than counting uses,
// also removes dead cycles of phis.
#include <vector>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/passes.h"

namespace wavecc::opt {

bool remove_dead_code(Function& function, const Context& context) {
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
      if (has_side_effects(function[value]) || (context.keeps_syncs && is_sync(function[value]))) mark(value);
  for (size_t next = 0; next < work.size(); ++next)
    for (const Value operand : function[work[next]].operands) mark(operand);

  size_t removed = 0;
  for (Block& block : function.blocks)
    removed += std::erase_if(block.body, [&](Value value) { return !is_live[value.index]; });
  // Every pass keeps tables by value, so it pays to close the gaps once they outnumber what is left.
  if (2 * work.size() < function.value_count()) compact_values(function);
  return removed > 0;
}

}  // namespace wavecc::opt
