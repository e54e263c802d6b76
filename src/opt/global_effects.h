// What some stretch of a kernel does to global memory.
#pragma once

#include <algorithm>
#include <vector>

#include "ir/queries.h"
#include "opt/alias.h"

namespace wavecc::opt {

struct GlobalEffects {
  std::vector<Origin> written;
  bool synchronises_block = false;
  bool synchronises_beyond = false;  // with the host or another kernel too, perhaps

  void add(const Function& function, const AliasAnalysis& aliases, const Instruction& instruction) {
    if (is_last_act(function, instruction)) return;
    const Op op = instruction.op;
    if (op == Op::Call || op == Op::Assembly) add_written({Origin::Kind::Unknown, kGlobalRegion, 0});
    synchronises_block |= op == Op::Barrier || op == Op::NamedBarrier || op == Op::WarpSync || op == Op::WarpBarrier ||
                          op == Op::Call || op == Op::Assembly || op == Op::Fence || is_ordered_access(instruction);
    if (op == Op::Fence || instruction.has(kAcquire)) synchronises_beyond = true;
    if (!is_access(op) || (op == Op::Load && !instruction.has(kVolatile))) return;
    const Origin origin = aliases.location_of(instruction).origin;
    if (!(origin.regions & kGlobalRegion)) return;
    synchronises_beyond |= is_ordered_access(instruction);
    if (op != Op::Load && op != Op::AtomicLoad) add_written(origin);
  }

  void add_block(const Function& function, const AliasAnalysis& aliases, BlockId block) {
    for (const Value value : function.blocks[block].body) add(function, aliases, function[value]);
  }

  void add_written(const Origin& origin) {
    if (std::ranges::find(written, origin) == written.end()) written.push_back(origin);
  }

  bool may_write(const AliasAnalysis& aliases, const Origin& origin) const {
    return std::ranges::any_of(written, [&](const Origin& other) { return aliases.may_share_object(origin, other); });
  }

  bool lets_outsiders_write(const AliasAnalysis& aliases, const Origin& origin) const {
    return synchronises_beyond && !aliases.is_restrict(origin);
  }
};

inline GlobalEffects effects_of_whole(const Function& kernel, const AliasAnalysis& aliases) {
  GlobalEffects effects;
  for (BlockId block = 0; block < kernel.blocks.size(); ++block) effects.add_block(kernel, aliases, block);
  return effects;
}

}  // namespace wavecc::opt
