// Turns a pointer that is chosen among places in one local array, or that walks along it, into an index. The passes
// that keep arrays in registers follow indices only.
#include <vector>

#include "ir/cfg.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

constexpr uint32_t kUnseen = UINT32_MAX;
constexpr uint32_t kElsewhere = UINT32_MAX - 1;

bool is_choice(const Instruction& instruction) {
  return instruction.type == Type::Ptr && (instruction.op == Op::Phi || instruction.op == Op::Select);
}

// By value, the one slot that it points into. Optimistically, since a pointer may come round a loop.
std::vector<uint32_t> find_slots(const Function& function) {
  std::vector<uint32_t> slots(function.value_count(), kUnseen);
  auto slot_of = [&](Value value) {
    const Instruction& pointer = function[value];
    if (pointer.op == Op::StackAddress) return static_cast<uint32_t>(pointer.immediate);
    return pointer.op == Op::PointerAdd || is_choice(pointer) ? slots[value.index] : kElsewhere;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Block& block : function.blocks) {
      for (const Value value : block.body) {
        const Instruction& pointer = function[value];
        if (pointer.op != Op::PointerAdd && !is_choice(pointer)) continue;
        for (const Value operand : pointer.operands) {
          const uint32_t from = function[operand].type == Type::Ptr ? slot_of(operand) : kUnseen;
          uint32_t& slot = slots[value.index];
          if (from == kUnseen || from == slot || slot == kElsewhere) continue;
          slot = slot == kUnseen ? from : kElsewhere;
          changed |= pointer.op == Op::Phi || slot == kElsewhere;
        }
      }
    }
  }
  return slots;
}

// Of a pointer that is a sum on the slot's address.
Value offset_of(Builder& builder, Value pointer) {
  Value offset = builder.i32(0);
  for (; builder.function()[pointer].op == Op::PointerAdd; pointer = builder.function()[pointer].operands[0])
    offset = builder.binary(Op::Add, low_word(builder, builder.function()[pointer].operands[1]), offset, kNoSignedWrap);
  return offset;
}

}  // namespace

bool index_slot_pointers(Function& function, const Context&) {
  if (function.stack_slots.empty() || !contains(function, is_choice)) return false;
  const std::vector<uint32_t> slots = find_slots(function);
  Builder builder(function);
  std::vector<Value> offsets;
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    const std::vector<Value> body = function.blocks[block].body;
    for (const Value value : body) {
      if (!is_choice(function[value]) || slots[value.index] >= kElsewhere) continue;
      // The old value becomes the sum, so that its users need no change. The new one has pointers for operands as yet.
      Instruction choice = function[value];
      choice.type = Type::I32;
      std::vector<Value>& current = function.blocks[block].body;
      const size_t position = std::ranges::find(current, value) - current.begin();
      current[position] = offsets.emplace_back(function.create(choice));
      builder.set_location(choice.location);
      builder.insert_at(block, choice.op == Op::Phi ? phis(function, block).size() : position + 1);
      const Value wide = builder.convert(Op::SignExtend, Type::I64, offsets.back());
      const Value slot = function.leaf(Op::StackAddress, Type::Ptr, slots[value.index]);
      function[value].op = Op::PointerAdd;
      function[value].operands = {slot, wide};
      builder.place(value);
    }
  }
  for (const Value choice : offsets) {
    const BlockId block = function[choice].block;
    for (size_t i = function[choice].op == Op::Select ? 1 : 0; i < function[choice].operands.size(); ++i) {
      const std::vector<Value>& body = function.blocks[block].body;
      if (function[choice].op == Op::Phi) {
        builder.insert_before_terminator(function.blocks[block].predecessors[i]);
      } else {
        builder.insert_at(block, std::ranges::find(body, choice) - body.begin());
      }
      const Value offset = offset_of(builder, function[choice].operands[i]);
      function[choice].operands[i] = offset;
    }
  }
  return !offsets.empty();
}

}  // namespace wavecc::opt
