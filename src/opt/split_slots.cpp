// Where ranges show that variable indices reach only part of a slot, such as one array in a structure, the accesses to
// the rest get a slot of their own, which can be promoted.
#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "ir/queries.h"
#include "ir/value_facts.h"
#include "opt/expansion.h"
#include "opt/slot_uses.h"

namespace wavecc::opt {
namespace {

struct Span {
  int64_t start = INT64_MAX;
  int64_t end = INT64_MIN;

  bool overlaps(const Span& other) const { return start < other.end && other.start < end; }
  void include(const Span& other) { *this = {std::min(start, other.start), std::max(end, other.end)}; }
};

struct Touch {
  Value access;
  size_t operand = 0;
  Span bytes;
};

Span bytes_touched(const Function& function, const ValueFacts& facts, const Instruction& access, Value address) {
  auto bounded = [](int64_t offset) { return std::clamp<int64_t>(offset, INT32_MIN, INT32_MAX); };
  Span span{0, is_access(access.op) ? accessed_bytes(function, access)
                                    : bounded(constant_bits(function, access.operands[2]).value())};
  for (; function[address].op == Op::PointerAdd; address = function[address].operands[0]) {
    const Facts step = facts[function[address].operands[1]];
    if (!step.fits_signed(32)) return {INT64_MIN, INT64_MAX};
    span = {span.start + step.signed_min, span.end + step.signed_max};
  }
  return span;
}

}  // namespace

bool split_off_unindexed(Function& function, const Context& context) {
  const SlotUses uses(function);
  auto is_candidate = [&](uint32_t slot) {
    return !uses[slot].escapes && !uses[slot].has_awkward_access && uses[slot].indexed_accesses > 0;
  };
  std::vector<std::vector<Touch>> touches(function.stack_slots.size());
  std::vector<Span> indexed(touches.size());
  std::optional<ValueFacts> facts;
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& access = function[value];
      for (size_t i = 0; access.op != Op::PointerAdd && i < access.operands.size(); ++i) {
        const SlotPointer pointer = uses.pointer(access.operands[i]);
        if (!pointer || !is_candidate(pointer.slot)) continue;
        if (!facts) facts.emplace(function, &context.module);
        touches[pointer.slot].push_back({value, i, bytes_touched(function, *facts, access, access.operands[i])});
        if (pointer.is_indexed) indexed[pointer.slot].include(touches[pointer.slot].back().bytes);
      }
    }
  }
  Builder builder(function);
  bool changed = false;
  for (uint32_t slot = 0; slot < touches.size(); ++slot) {
    // An access that overlaps the indexed part stays with it, and so must those that overlap that one.
    Span& kept = indexed[slot];
    std::ranges::sort(touches[slot], {}, [](const Touch& touch) { return touch.bytes.start; });
    for (const Touch& touch : touches[slot])
      if (touch.bytes.overlaps(kept)) kept.include(touch.bytes);
    std::ranges::sort(touches[slot], std::greater(), [](const Touch& touch) { return touch.bytes.end; });
    std::erase_if(touches[slot],
                  [&](const Touch& touch) { return touch.bytes.overlaps(kept) && (kept.include(touch.bytes), true); });
    if (touches[slot].empty()) continue;
    const StackSlot extent = function.stack_slots[slot];
    const Value rest = builder.create_stack_slot(extent.size, extent.alignment);
    for (const Touch& touch : touches[slot]) {
      builder.insert_at(0, 0);
      const Value address = builder.pointer_add(rest, touch.bytes.start);
      function[touch.access].operands[touch.operand] = address;
    }
    changed = true;
  }
  return changed;
}

}  // namespace wavecc::opt
