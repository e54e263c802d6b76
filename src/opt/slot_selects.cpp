// A small array stays in registers even under a variable index, by comparing the index with each element's.
#include <algorithm>
#include <optional>
#include <vector>

#include "ir/queries.h"
#include "ir/value_facts.h"
#include "opt/expansion.h"
#include "opt/slot_uses.h"
#include "support/rounding.h"

namespace wavecc::opt {
namespace {

// A store costs two instructions for each word that it may be to, and a load one.
constexpr size_t kMaxIndexedWords = 32;
constexpr size_t kMaxIndexedBytes = 256;
constexpr size_t kMaxSelectsPerSlot = 384;
// Arrays that would only be spilled again are better left in memory, where an index costs nothing.
constexpr uint32_t kMaxIndexedBytesInAll = 384;
// With more bytes or shorts than this to choose from, it is cheaper to choose their word and shift it.
constexpr size_t kMaxUnpackedElements = 8;
constexpr uint32_t kWordSize = 4;

// The offsets in its slot that an indexed access may be to.
std::vector<uint32_t> candidate_offsets(const Function& function, const ValueFacts& facts, const Instruction& access) {
  Value address = access.operands[0];
  int64_t fixed = 0;
  unsigned stride_log2 = 16;
  for (; function[address].op == Op::PointerAdd; address = function[address].operands[0]) {
    const Facts step = facts[function[address].operands[1]];
    if (step.is_constant()) {
      fixed += step.signed_min % (1 << 16);
    } else {
      stride_log2 = std::min(stride_log2, step.trailing_zeros());
    }
  }
  const uint32_t stride = 1U << stride_log2;
  std::vector<uint32_t> offsets;
  const uint32_t size = function.stack_slots[function[address].immediate].size;
  for (uint32_t offset = fixed & (stride - 1); offset + accessed_bytes(function, access) <= size; offset += stride)
    offsets.push_back(offset);
  return offsets;
}

// The offsets are a power of two apart, so each bit of `offset` above that halves the choice.
Value choose_element(Builder& builder, Value offset, const std::vector<uint32_t>& offsets,
                     std::vector<Value> elements) {
  constexpr size_t kMaxComparedInTurn = 4;
  if (elements.size() <= kMaxComparedInTurn) {
    for (size_t i = 1; i < elements.size(); ++i)
      elements[0] = builder.select(builder.compare(Op::Equal, offset, offsets[i]), elements[i], elements[0]);
    return elements[0];
  }
  for (uint32_t bit = offsets[1] - offsets[0]; elements.size() > 1; bit *= 2) {
    const Value is_odd = builder.compare(Op::NotEqual, builder.binary(Op::And, offset, bit), uint64_t{0});
    for (size_t i = 0; i < elements.size(); i += 2)
      elements[i / 2] = i + 1 < elements.size() ? builder.select(is_odd, elements[i + 1], elements[i]) : elements[i];
    elements.resize((elements.size() + 1) / 2);
  }
  return elements[0];
}

// An address, as a slot and a 32-bit offset that is one of `candidates`.
struct IndexedPlace {
  Value slot;
  Value offset;
  std::vector<uint32_t> candidates;
};

IndexedPlace place_of(Builder& builder, Value address) {
  const Function& function = builder.function();
  Value offset = builder.i32(0);
  for (; function[address].op == Op::PointerAdd; address = function[address].operands[0])
    offset = builder.binary(Op::Add, offset, low_word(builder, function[address].operands[1]));
  return {address, offset, {}};
}

Value load_by_selects(Builder& builder, const IndexedPlace& place, Type type, Access access) {
  if (place.candidates.empty()) return builder.undefined(type);
  std::vector<Value> elements;
  elements.reserve(place.candidates.size());
  for (const uint32_t candidate : place.candidates)
    elements.push_back(builder.load(type, builder.pointer_add(place.slot, candidate), access));
  return choose_element(builder, place.offset, place.candidates, std::move(elements));
}

void store_by_selects(Builder& builder, const IndexedPlace& place, Value stored, Access access) {
  for (const uint32_t candidate : place.candidates) {
    const Value address = builder.pointer_add(place.slot, candidate);
    const Value old = builder.load(builder.type_of(stored), address, access);
    builder.store(address, builder.select(builder.compare(Op::Equal, place.offset, candidate), stored, old), access);
  }
}

Value expand_indexed_access(Builder& builder, const ValueFacts& facts, const Instruction& access) {
  IndexedPlace place = place_of(builder, access.operands[0]);
  place.candidates = candidate_offsets(builder.function(), facts, access);
  if (access.op == Op::Load) return load_by_selects(builder, place, access.type, access_of(access));
  store_by_selects(builder, place, access.operands[1], access_of(access));
  return {};
}

// Reaches a byte or a short through the word that holds it.
Value expand_packed_access(Builder& builder, const Instruction& access, SlotPointer pointer) {
  const Function& function = builder.function();
  const Access whole{.alignment = kWordSize, .space = access.space};
  IndexedPlace place = place_of(builder, access.operands[0]);
  const Value shift = builder.binary(Op::ShiftLeft, builder.binary(Op::And, place.offset, kWordSize - 1), 3);
  place.offset = builder.binary(Op::And, place.offset, ~(kWordSize - 1));
  for (uint32_t offset = 0; offset < function.stack_slots[pointer.slot].size; offset += kWordSize)
    if (pointer.is_indexed || offset / kWordSize == static_cast<uint64_t>(pointer.offset) / kWordSize)
      place.candidates.push_back(offset);
  const Value word = load_by_selects(builder, place, Type::I32, whole);
  if (access.op == Op::Load) return extended(builder, builder.binary(Op::ShiftRightLogical, word, shift), access.width);
  const Value mask = builder.binary(Op::ShiftLeft, builder.i32(low_bits(8 * accessed_bytes(function, access))), shift);
  const Value field = builder.binary(Op::And, builder.binary(Op::ShiftLeft, access.operands[1], shift), mask);
  const Value rest = builder.binary(Op::And, word, builder.bitwise_not(mask));
  store_by_selects(builder, place, builder.binary(Op::Or, field, rest), whole);
  return {};
}

// What it would take to index one slot by selects.
struct SelectCost {
  size_t unpacked = 0;
  size_t packed = 0;  // with its bytes and shorts kept in words
  bool has_many_narrow_elements = false;
  bool may_straddle_words = false;

  bool packs() const { return has_many_narrow_elements && !may_straddle_words; }
  size_t selects() const { return packs() ? packed : unpacked; }
};

void add_cost(SelectCost& cost, const Function& function, const ValueFacts& facts, const Instruction& access,
              uint32_t slot_size) {
  const size_t count = is_access(access.op) ? candidate_offsets(function, facts, access).size() : SIZE_MAX;
  const size_t words = count <= kMaxIndexedWords ? count * word_count(accessed_type(function, access)) : count;
  const bool is_possible = words <= kMaxIndexedWords;
  const bool is_narrow = is_possible && access.width != Width::Whole;
  const size_t selects = is_possible ? words : kMaxSelectsPerSlot + 1;
  cost.unpacked += selects;
  cost.packed += is_narrow ? divide_up(slot_size, kWordSize) : selects;
  cost.has_many_narrow_elements |= is_narrow && count > std::max<size_t>(kMaxUnpackedElements, slot_size / kWordSize);
}

// Of the slots that need some selects and not too many, those that need the fewest.
std::vector<bool> choose_slots(const Function& function, const std::vector<SelectCost>& costs) {
  std::vector<uint32_t> slots;
  for (uint32_t slot = 0; slot < costs.size(); ++slot)
    if (costs[slot].selects() <= kMaxSelectsPerSlot) slots.push_back(slot);
  std::ranges::stable_sort(slots, {}, [&](uint32_t slot) { return costs[slot].selects(); });
  std::vector<bool> is_chosen(costs.size());
  uint32_t bytes = 0;
  for (const uint32_t slot : slots) {
    if (costs[slot].selects() != 0) bytes += function.stack_slots[slot].size;
    is_chosen[slot] = bytes <= kMaxIndexedBytesInAll;
  }
  return is_chosen;
}

}  // namespace

bool index_slots_by_selects(Function& function, const Context& context) {
  if (function.stack_slots.empty()) return false;
  const SlotUses uses(function);
  auto is_eligible = [&](SlotPointer place) {
    return place && !uses[place.slot].escapes && !uses[place.slot].has_awkward_access &&
           function.stack_slots[place.slot].size <= kMaxIndexedBytes;
  };
  std::optional<ValueFacts> facts;
  std::vector<SelectCost> costs(function.stack_slots.size());
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& access = function[value];
      for (const Value operand : access.operands) {
        const SlotPointer place = uses.pointer(operand);
        if (access.op == Op::PointerAdd || !is_eligible(place)) continue;
        const StackSlot& slot = function.stack_slots[place.slot];
        costs[place.slot].may_straddle_words |=
            is_access(access.op) && access.width != Width::Whole &&
            accessed_bytes(function, access) > std::min(1U << access.alignment_log2, slot.alignment);
        if (!place.is_indexed) continue;
        if (!facts) facts.emplace(function, &context.module);
        add_cost(costs[place.slot], function, *facts, access, slot.size);
      }
    }
  }
  if (!facts) return false;
  const std::vector<bool> is_chosen = choose_slots(function, costs);
  for (uint32_t slot = 0; slot < costs.size(); ++slot) {
    if (!is_chosen[slot] || !costs[slot].packs()) continue;
    StackSlot& extent = function.stack_slots[slot];
    extent.size = align_up(extent.size, kWordSize);
    extent.alignment = std::max(extent.alignment, kWordSize);
  }
  auto is_packed = [&](const Instruction& access) {
    return access.width != Width::Whole && costs[uses.pointer(access.operands[0]).slot].packs();
  };
  auto is_wanted = [&](const Instruction& access) {
    if (!is_access(access.op)) return false;
    const SlotPointer place = uses.pointer(access.operands[0]);
    return is_eligible(place) && is_chosen[place.slot] && (place.is_indexed || is_packed(access));
  };
  return expand_instructions(function, is_wanted, [&](Builder& builder, Value, const Instruction& access) {
    return is_packed(access) ? expand_packed_access(builder, access, uses.pointer(access.operands[0]))
                             : expand_indexed_access(builder, *facts, access);
  });
}

}  // namespace wavecc::opt
