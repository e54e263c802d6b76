// Makes one stack slot of several whose lives never overlap, and drops the marks of those lives. It runs once nothing
// more can be promoted, and before any pass moves an access: from here on they all see that the space is the same.
#include <algorithm>
#include <vector>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

using Slots = std::vector<uint32_t>;  // ascending

bool insert_slot(Slots& slots, uint32_t slot) {
  const auto place = std::ranges::lower_bound(slots, slot);
  if (place != slots.end() && *place == slot) return false;
  slots.insert(place, slot);
  return true;
}

// For each slot, those that may be live where it begins, or begin where it may be live.
std::vector<Slots> find_overlaps(const Function& function) {
  std::vector<Slots> overlaps(function.stack_slots.size());
  std::vector<Slots> live_in(function.blocks.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
      Slots live = live_in[block];
      for (const Value value : function.blocks[block].body) {
        const auto slot = static_cast<uint32_t>(function[value].immediate);
        if (function[value].op == Op::SlotEnd) std::erase(live, slot);
        if (function[value].op != Op::SlotBegin) continue;
        for (const uint32_t other : live) {
          insert_slot(overlaps[slot], other);
          insert_slot(overlaps[other], slot);
        }
        insert_slot(live, slot);
      }
      for (const BlockId successor : function.blocks[block].successors)
        for (const uint32_t slot : live) changed |= insert_slot(live_in[successor], slot) && successor <= block;
    }
  }
  return overlaps;
}

}  // namespace

bool share_stack_slots(Function& function, const Context&) {
  if (function.stack_slots.empty() || !contains(function, [](const Instruction& mark) { return marks_slot(mark.op); }))
    return false;
  const std::vector<Slots> overlaps = find_overlaps(function);
  Slots marked;
  for (Block& block : function.blocks) {
    for (const Value value : block.body)
      if (function[value].op == Op::SlotBegin) insert_slot(marked, function[value].immediate);
    std::erase_if(block.body, [&](Value value) { return marks_slot(function[value].op); });
  }
  // The largest first, so that each fits in the slot that it joins.
  std::ranges::stable_sort(marked, std::greater(), [&](uint32_t slot) { return function.stack_slots[slot].size; });
  constexpr uint32_t kNoHost = UINT32_MAX;
  std::vector<uint32_t> host_of(function.stack_slots.size(), kNoHost);
  std::vector<uint32_t> barred_for(function.stack_slots.size(), kNoHost);  // by host: the last slot that it cannot take
  std::vector<uint32_t> hosts;
  Replacements replacements;
  for (const uint32_t slot : marked) {
    for (const uint32_t other : overlaps[slot])
      if (host_of[other] != kNoHost) barred_for[host_of[other]] = slot;
    const auto host = std::ranges::find_if(hosts, [&](uint32_t candidate) { return barred_for[candidate] != slot; });
    if (host == hosts.end()) {
      host_of[slot] = hosts.emplace_back(slot);
      continue;
    }
    host_of[slot] = *host;
    uint32_t& alignment = function.stack_slots[*host].alignment;
    alignment = std::max(alignment, function.stack_slots[slot].alignment);
    replacements.replace(function.leaf(Op::StackAddress, Type::Ptr, slot),
                         function.leaf(Op::StackAddress, Type::Ptr, *host));
  }
  replacements.apply(function);
  return true;
}

}  // namespace wavecc::opt
