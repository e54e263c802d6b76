#include "opt/slot_uses.h"

#include "ir/queries.h"

namespace wavecc::opt {
namespace {

// Beyond these there are not registers enough for promotion to gain anything.
constexpr uint32_t kMaxPromotedBytes = 4096;
constexpr uint64_t kMaxCopiedBytes = 1024;

}  // namespace

SlotUses::SlotUses(const Function& function) : pointers_(function.value_count()), uses_(function.stack_slots.size()) {
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& instruction = function[value];
      if (instruction.op == Op::Phi) continue;
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        const Value operand = instruction.operands[i];
        if (function[operand].op == Op::StackAddress) pointers_[operand.index].slot = function[operand].immediate;
        const SlotPointer base = pointers_[operand.index];
        if (!base) continue;
        if (instruction.op == Op::PointerAdd) {
          const int64_t step = signed_constant(function, instruction.operands[1]).value_or(INT64_MAX);
          const bool is_fixed = step == static_cast<int32_t>(step);
          pointers_[value.index] = {base.slot, base.is_indexed || !is_fixed, base.offset + (is_fixed ? step : 0)};
        } else {
          record_access(function, value, i);
        }
      }
    }
  }
  // Only now are the values that come round back edges known.
  for (const Block& block : function.blocks) {
    for (size_t i = 0; function[block.body[i]].op == Op::Phi; ++i) {
      for (const Value operand : function[block.body[i]].operands) {
        if (function[operand].op == Op::StackAddress) uses_[function[operand].immediate].escapes = true;
        if (pointers_[operand.index]) uses_[pointers_[operand.index].slot].escapes = true;
      }
    }
  }
}

void SlotUses::record_access(const Function& function, Value value, size_t operand) {
  const Instruction& access = function[value];
  const SlotPointer pointer = pointers_[access.operands[operand].index];
  SlotUse& use = uses_[pointer.slot];
  const bool is_scalar = (access.op == Op::Load || access.op == Op::Store) && operand == 0;
  if ((!is_scalar && !is_bulk_access(access.op)) || access.has(kVolatile)) {
    use.escapes = true;
    return;
  }
  if (access.op != Op::Load && operand == 0) {
    ++use.writes;
    use.last_write = value;
  } else {
    use.is_read = true;
  }
  const int64_t slot_size = function.stack_slots[pointer.slot].size;
  const uint64_t size =
      is_scalar ? accessed_bytes(function, access) : constant_bits(function, access.operands[2]).value_or(UINT64_MAX);
  const uint64_t limit = is_scalar ? 8 : access.op == Op::CopyMemory ? kMaxCopiedBytes : kMaxPromotedBytes;
  use.indexed_accesses += pointer.is_indexed;
  if (size > limit || slot_size > kMaxPromotedBytes) {
    use.has_awkward_access = true;
  } else if (!pointer.is_indexed) {
    // An access wholly outside is common in unrolled code that never runs, and is simply dropped.
    const int64_t end = pointer.offset + static_cast<int64_t>(size);
    const bool is_inside = pointer.offset >= 0 && end <= slot_size;
    use.has_awkward_access |= !is_inside && !(is_scalar && (end <= 0 || pointer.offset >= slot_size));
  }
}

}  // namespace wavecc::opt
