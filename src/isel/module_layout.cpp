#include "isel/module_layout.h"

#include <algorithm>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::isel {
namespace {

// The indices in the leaves of one kind that the function's instructions use, ascending.
std::vector<uint32_t> used_leaves(const ir::Function& function, ir::Op op) {
  std::vector<uint32_t> indices;
  for (const ir::Block& block : function.blocks) {
    for (const ir::Value value : block.body) {
      for (const ir::Value operand : function[value].operands) {
        if (function[operand].op == op) indices.push_back(static_cast<uint32_t>(function[operand].immediate));
      }
    }
  }
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

}  // namespace

bool makes_calls(const ir::Function& function) {
  return std::ranges::any_of(function.blocks, [&](const ir::Block& block) {
    return std::ranges::any_of(block.body, [&](ir::Value value) { return function[value].op == ir::Op::Call; });
  });
}

ModuleLayout::ModuleLayout(const ir::Module& module, const isa::Target& target)
    : module_(module), target_(target), variable_of_global_(module.globals.size()) {
  for (uint32_t index = 0; index < module.globals.size(); ++index) {
    const ir::Global& global = module.globals[index];
    if (global.is_dynamic_shared) {
      dynamic_shared_.push_back(index);
    } else if (!global.is_defined) {
      throw InputError(formatted("device variable '{}' is used but never defined", global.name), global.location);
    }
    if (global.space != ir::AddressSpace::Shared) variable_of_global_[index] = variable_count_++;
  }
  for (const ir::Function& function : module.functions) {
    if (!function.is_defined()) {
      throw InputError(formatted("device function '{}' is used but never defined", function.name), function.location);
    }
    for (const ir::StackSlot& slot : function.stack_slots)
      frame_alignment_ = std::max(frame_alignment_, slot.alignment);
  }
  lay_out_shared_memory();
}

void ModuleLayout::place_shared_variables(const ir::Function& function, SharedLayout& layout) const {
  for (const uint32_t index : used_leaves(function, ir::Op::GlobalAddress)) {
    const ir::Global& global = module_.globals[index];
    if (global.space != ir::AddressSpace::Shared || global.is_dynamic_shared || layout.offsets.contains(index))
      continue;
    const uint64_t offset = align_up(layout.fixed_bytes, global.alignment);
    if (offset + global.size > target_.lds_bytes_per_group) {
      throw InputError(formatted("'{}' uses too much shared memory: {} bytes, and {} has {} for a block", function.name,
                                 offset + global.size, target_.name, target_.lds_bytes_per_group),
                       global.location.is_valid() ? global.location : function.location);
    }
    layout.offsets[index] = static_cast<uint32_t>(offset);
    layout.fixed_bytes = static_cast<uint32_t>(offset + global.size);
  }
}

void ModuleLayout::place_dynamic_shared(SharedLayout& layout, uint32_t fixed_bytes) const {
  uint32_t alignment = dynamic_shared_.empty() ? 1 : 16;
  for (const uint32_t index : dynamic_shared_) alignment = std::max(alignment, module_.globals[index].alignment);
  layout.fixed_bytes = static_cast<uint32_t>(align_up(fixed_bytes, alignment));
  for (const uint32_t index : dynamic_shared_) layout.offsets[index] = layout.fixed_bytes;
}

// A called function is compiled once for all kernels, so its variables come first in every kernel that makes calls.
// If it uses dynamic shared memory, that too must start at the same place in all of them.
void ModuleLayout::lay_out_shared_memory() {
  bool callees_use_dynamic = false;
  for (const ir::Function& function : module_.functions) {
    if (function.is_kernel) continue;
    place_shared_variables(function, callees_shared_);
    callees_use_dynamic |= std::ranges::any_of(used_leaves(function, ir::Op::GlobalAddress), [&](uint32_t index) {
      return module_.globals[index].is_dynamic_shared;
    });
  }
  kernels_shared_.resize(module_.functions.size());
  std::vector<SharedLayout*> of_callers;
  uint32_t largest = callees_shared_.fixed_bytes;
  for (size_t index = 0; index < module_.functions.size(); ++index) {
    const ir::Function& function = module_.functions[index];
    if (!function.is_kernel) continue;
    SharedLayout& layout = kernels_shared_[index];
    const bool is_caller = makes_calls(function);
    if (is_caller) layout = callees_shared_;
    place_shared_variables(function, layout);
    place_dynamic_shared(layout, layout.fixed_bytes);
    if (!is_caller) continue;
    of_callers.push_back(&layout);
    largest = std::max(largest, layout.fixed_bytes);
  }
  if (!callees_use_dynamic) return;
  place_dynamic_shared(callees_shared_, largest);
  for (SharedLayout* layout : of_callers) place_dynamic_shared(*layout, largest);
}

const SharedLayout& ModuleLayout::shared(const ir::Function& function) const {
  return function.is_kernel ? kernels_shared_[&function - module_.functions.data()] : callees_shared_;
}

// Small slots go first, where an instruction's offset reaches them.
FrameLayout ModuleLayout::frame(const ir::Function& function) const {
  FrameLayout frame{.offsets = std::vector<uint32_t>(function.stack_slots.size())};
  if (function.stack_slots.empty()) return frame;
  std::vector<uint32_t> slots = used_leaves(function, ir::Op::StackAddress);
  std::ranges::stable_sort(slots, {}, [&](uint32_t slot) { return function.stack_slots[slot].size; });
  for (const uint32_t index : slots) {
    const ir::StackSlot& slot = function.stack_slots[index];
    const uint64_t offset = align_up(frame.bytes, slot.alignment);
    if (offset + slot.size > target_.max_scratch_bytes) {
      throw InputError(formatted("the local variables of '{}' need more than the {} bytes that a thread has on {}",
                                 function.name, target_.max_scratch_bytes, target_.name),
                       function.location);
    }
    frame.offsets[index] = static_cast<uint32_t>(offset);
    frame.bytes = static_cast<uint32_t>(align_up(offset + std::max(slot.size, 1U), 4));
  }
  return frame;
}

machine::AllocatedProgram ModuleLayout::start_program() const {
  machine::AllocatedProgram program;
  for (const ir::Global& global : module_.globals) {
    if (global.space == ir::AddressSpace::Shared) continue;
    program.references.push_back({.index = static_cast<uint32_t>(program.variables.size())});
    machine::Variable& variable = program.variables.emplace_back();
    variable.name = global.name;
    variable.size = global.size;
    variable.alignment = std::max(global.alignment, 4U);
    variable.is_exported = global.is_host_visible;
    variable.is_read_only = global.is_immutable && global.pointers.empty();
    variable.bytes = global.bytes;
    for (const ir::PointerInitialiser& pointer : global.pointers) {
      if (!pointer.is_function && module_.globals[pointer.target].space == ir::AddressSpace::Shared) {
        throw InputError("the address of a __shared__ variable cannot initialise a device variable", global.location);
      }
      const uint32_t index = pointer.is_function ? pointer.target : variable_of_global_[pointer.target];
      variable.pointers.push_back({pointer.offset, {pointer.is_function, index, pointer.addend}});
    }
  }
  for (uint32_t index = 0; index < module_.functions.size(); ++index) {
    program.references.push_back({.is_function = true, .index = index});
  }
  return program;
}

}  // namespace wavecc::isel
