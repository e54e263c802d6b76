// Two ways to keep a slot out of memory when it cannot be promoted as it stands.
#include <algorithm>
#include <vector>

#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/bulk_accesses.h"
#include "opt/expansion.h"
#include "opt/slot_uses.h"

namespace wavecc::opt {
namespace {

constexpr uint64_t kMaxChosenCopyBytes = 32;

// Replaces the slot whose one write is `copy` by the memory that it copies, if that is constant.
void forward_slot(Function& function, const Module& module, Value copy, Replacements& replacements) {
  const Instruction& bulk = function[copy];
  if (bulk.op != Op::CopyMemory) return;
  const Value slot = bulk.operands[0];
  if (function[slot].op != Op::StackAddress) return;
  const StackSlot extent = function.stack_slots[function[slot].immediate];
  const auto [source, offset] = split_offset(function, bulk.operands[1]);
  if (!is_constant(function, bulk.operands[2], extent.size) || !is_constant_memory(module, function[source])) return;
  // The slot's loads may count on its alignment.
  const uint32_t source_alignment =
      function[source].op == Op::GlobalAddress ? module.globals[function[source].immediate].alignment : 16;
  if (alignment_at(source_alignment, offset) < std::min(extent.alignment, 4U)) return;
  std::erase(function.blocks[bulk.block].body, copy);
  Builder builder(function);
  builder.insert_at(0, 0);
  replacements.replace(slot, builder.pointer_add(source, offset));
}

bool is_choice_of_slot(const Function& function, Value pointer) {
  const Instruction& choice = function[split_offset(function, pointer).base];
  return (choice.op == Op::Phi || choice.op == Op::Select) && std::ranges::any_of(choice.operands, [&](Value each) {
           return function[split_offset(function, each).base].op == Op::StackAddress;
         });
}

// `c ? a : b` of a class type, such as __half, is a copy from such a choice. Its loads can then be moved like any.
bool split_copies_from_choices(Function& function) {
  auto is_wanted = [&](const Instruction& copy) {
    return copy.op == Op::CopyMemory &&
           constant_bits(function, copy.operands[2]).value_or(UINT64_MAX) <= kMaxChosenCopyBytes &&
           is_choice_of_slot(function, copy.operands[1]);
  };
  return expand_instructions(function, is_wanted, [&](Builder& builder, Value, const Instruction& copy) {
    return emit_bytes(builder, copy, function[copy.operands[2]].immediate), Value{};
  });
}

// The loads that follow a choice between pointers, such as std::max makes, become a choice between loaded values.
class ChoiceSpeculator {
 public:
  ChoiceSpeculator(Function& function, const Module& module)
      : function_(function), module_(module), builder_(function) {}

  bool run() {
    const BlockId block_count = function_.blocks.size();
    for (BlockId block = 0; block < block_count; ++block) {
      bool has_written = false;
      for (size_t i = 0; i < function_.blocks[block].body.size(); ++i) {
        const Value value = function_.blocks[block].body[i];
        has_written |= has_property(function_[value].op, kWrites);
        if (function_[value].op != Op::Load || function_[value].has(kVolatile)) continue;
        const size_t old_size = function_.blocks[block].body.size();
        builder_.insert_at(block, i);
        if (const Value chosen = choose(value, !has_written)) replacements_.replace(value, chosen);
        i += function_.blocks[block].body.size() - old_size;
      }
    }
    const bool changed = !replacements_.empty();
    replacements_.apply(function_);
    if (function_.blocks.size() != block_count) remove_unreachable_blocks(function_);
    return changed;
  }

 private:
  Value choose(Value value, bool can_move_to_predecessors) {
    if (!is_choice_of_slot(function_, function_[value].operands[0])) return {};
    const auto [base, offset] = split_offset(function_, function_[value].operands[0]);
    const Instruction load = function_[value];
    const Instruction choice = function_[base];
    builder_.set_location(load.location);
    auto load_from = [&, offset = offset](Value pointer) {
      return builder_.load(load.type, builder_.pointer_add(pointer, offset), access_of(load));
    };
    if (choice.op == Op::Select) {
      auto is_safe = [&](Value pointer) { return is_safe_to_speculate(module_, function_, load, pointer); };
      if (!is_safe(choice.operands[1]) || !is_safe(choice.operands[2])) return {};
      const Value if_true = load_from(choice.operands[1]);
      return builder_.select(choice.operands[0], if_true, load_from(choice.operands[2]));
    }
    // A pointer that steps round a loop is no choice between slots.
    const BlockId join = choice.block;
    auto is_later = [&](BlockId predecessor) { return predecessor >= join && predecessor < original_blocks_; };
    if (!can_move_to_predecessors || join != load.block ||
        std::ranges::any_of(function_.blocks[join].predecessors, is_later))
      return {};
    const Value phi = builder_.phi(join, load.type);
    for (size_t i = 0; i < choice.operands.size(); ++i) {
      const BlockId from = function_.blocks[join].predecessors[i];
      builder_.insert_before_terminator(
          function_.blocks[from].successors.size() == 1 ? from : split_edge(function_, from, join));
      const Value loaded = load_from(choice.operands[i]);
      function_[phi].operands.push_back(loaded);
    }
    return phi;
  }

  Function& function_;
  const Module& module_;
  Builder builder_;
  Replacements replacements_;
  size_t original_blocks_ = function_.blocks.size();
};

}  // namespace

// A slot that only ever holds a copy of a kernel argument or of constant data need not exist.
bool read_constants_in_place(Function& function, const Context& context) {
  auto may_copy_constants = [&](const Instruction& copy) {
    return copy.op == Op::CopyMemory &&
           is_constant_memory(context.module, function[split_offset(function, copy.operands[1]).base]);
  };
  for (bool changed = false;; changed = true) {
    if (!contains(function, may_copy_constants)) return changed;
    const SlotUses uses(function);
    Replacements replacements;
    for (uint32_t slot = 0; slot < function.stack_slots.size(); ++slot)
      if (!uses[slot].escapes && uses[slot].writes == 1)
        forward_slot(function, context.module, uses[slot].last_write, replacements);
    if (replacements.empty()) return changed;
    replacements.apply(function);
  }
}

bool load_before_choosing(Function& function, const Context& context) {
  if (function.stack_slots.empty()) return false;
  const bool has_split = split_copies_from_choices(function);
  return ChoiceSpeculator(function, context.module).run() || has_split;
}

}  // namespace wavecc::opt
