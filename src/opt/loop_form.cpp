// Gives each loop a preheader and a single latch. Threads that take different back edges meet again in the latch.
#include "ir/cfg.h"
#include "opt/passes.h"

namespace wavecc::opt {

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

}  // namespace wavecc::opt
