// Two ways to keep in registers the fields of a structure in which an array has a variable index.
#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "ir/queries.h"
#include "ir/value_facts.h"
#include "opt/expansion.h"
#include "opt/slot_uses.h"

namespace wavecc::opt {
namespace {

// Each takes a register.
constexpr size_t kMaxShadowedFields = 32;

bool is_plain_access(const Instruction& access) {
  return access.op == Op::Load || access.op == Op::Store || is_bulk_access(access.op);
}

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
    // No step within a slot can be longer than this.
    span = {span.start + bounded(step.signed_min), span.end + bounded(step.signed_max)};
  }
  return span;
}

}  // namespace

// Where ranges show that the indices reach only part of a slot, the accesses to the rest get a slot of their own.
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

// Where variable indices only read a slot, its writes can go to a second slot as well, which then serves the other
// loads and is promoted.
bool shadow_unindexed(Function& function, const Context&) {
  if (function.stack_slots.empty()) return false;
  const SlotUses uses(function);
  struct Survey {
    bool has_indexed_write = false;
    std::set<int64_t> loaded;  // the fixed offsets
  };
  std::vector<Survey> surveys(function.stack_slots.size());
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& access = function[value];
      const SlotPointer pointer = is_plain_access(access) ? uses.pointer(access.operands[0]) : SlotPointer{};
      if (!pointer || uses[pointer.slot].indexed_accesses == 0) continue;
      surveys[pointer.slot].has_indexed_write |= pointer.is_indexed && access.op != Op::Load;
      if (!pointer.is_indexed && access.op == Op::Load) surveys[pointer.slot].loaded.insert(pointer.offset);
    }
  }
  Builder builder(function);
  std::vector<Value> shadows(surveys.size());
  for (uint32_t slot = 0; slot < surveys.size(); ++slot) {
    const Survey& survey = surveys[slot];
    if (uses[slot].escapes || uses[slot].has_awkward_access || survey.has_indexed_write || survey.loaded.empty() ||
        survey.loaded.size() > kMaxShadowedFields)
      continue;
    const StackSlot extent = function.stack_slots[slot];
    shadows[slot] = builder.create_stack_slot(extent.size, extent.alignment);
  }
  auto is_wanted = [&](const Instruction& access) {
    const SlotPointer pointer = is_plain_access(access) ? uses.pointer(access.operands[0]) : SlotPointer{};
    return pointer && !pointer.is_indexed && shadows[pointer.slot];
  };
  return expand_instructions(function, is_wanted, [&](Builder& code, Value, const Instruction& access) {
    const SlotPointer pointer = uses.pointer(access.operands[0]);
    Instruction shadowed = access;
    shadowed.operands[0] = code.pointer_add(shadows[pointer.slot], pointer.offset);
    const Value result = code.insert(std::move(shadowed));
    if (access.op == Op::Load) return result;
    code.insert(access);
    return Value{};
  });
}

}  // namespace wavecc::opt
