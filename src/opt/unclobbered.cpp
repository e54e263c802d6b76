// Marks the global loads that see memory as it was when the kernel started. The scalar cache does not see stores, so
// only these may become scalar loads.
#include "ir/loops.h"
#include "opt/global_effects.h"

namespace wavecc::opt {

bool mark_unclobbered_loads(Function& function, const Context& context) {
  if (!function.is_kernel) return false;
  const AliasAnalysis& aliases = context.analyses.aliases();
  const LoopForest& loops = context.analyses.loops();
  // Once threads have synchronised, another's store may be visible wherever in the code it stands.
  const GlobalEffects anywhere = effects_of_whole(function, aliases);
  GlobalEffects before;
  bool changed = false;
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    if (loops.is_header(block) && loops.depth(block) == 1)
      for (const BlockId member : loops[loops.loop_of(block)].blocks) before.add_block(function, aliases, member);
    for (const Value value : function.blocks[block].body) {
      Instruction& load = function[value];
      before.add(function, aliases, load);
      if (load.op != Op::Load || load.space != AddressSpace::Global || load.has(kVolatile)) continue;
      const Origin origin = aliases.origin_of(load.operands[0]);
      if (before.lets_outsiders_write(aliases, origin)) continue;
      if ((before.synchronises_block ? anywhere : before).may_write(aliases, origin)) continue;
      load.flags |= kUnclobbered;
      changed = true;
    }
  }
  return changed;
}

}  // namespace wavecc::opt
