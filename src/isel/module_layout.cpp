#include "isel/module_layout.h"

#include <algorithm>

#include "support/error.h"
#include "support/format.h"
#include "support/rounding.h"
#include "support/sorted.h"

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
  sort_and_merge(indices);
  return indices;
}

// The device library's own variables have such names.
bool is_helper(const ir::Global& global) { return global.name.find("__wavecc_") != std::string::npos; }

}  // namespace

// The shared variables that one kernel can reach, by their indices in the module, ascending.
struct ModuleLayout::SharedUse {
  uint32_t kernel = 0;
  std::vector<uint32_t> own;
  std::vector<uint32_t> of_callees;
  bool has_dynamic = false;
  bool callees_have_dynamic = false;
};

ModuleLayout::ModuleLayout(const ir::Module& module, const isa::Target& target)
    : module_(module), target_(target), calls_(module), variable_of_global_(module.globals.size()) {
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

ModuleLayout::SharedUse ModuleLayout::find_shared_use(uint32_t kernel) const {
  SharedUse use;
  use.kernel = kernel;
  for (const uint32_t function : calls_.reachable_from(kernel)) {
    for (const uint32_t index : used_leaves(module_.functions[function], ir::Op::GlobalAddress)) {
      const ir::Global& global = module_.globals[index];
      if (global.is_dynamic_shared) {
        use.has_dynamic = true;
        use.callees_have_dynamic |= function != kernel;
      } else if (global.space == ir::AddressSpace::Shared) {
        (function == kernel ? use.own : use.of_callees).push_back(index);
      }
    }
  }
  sort_and_merge(use.of_callees);
  std::erase_if(use.own, [&](uint32_t index) { return std::ranges::binary_search(use.of_callees, index); });
  return use;
}

uint32_t ModuleLayout::place_shared(uint32_t global, uint32_t earliest, const ir::Function& kernel) const {
  const ir::Global& variable = module_.globals[global];
  const uint64_t offset = align_up(earliest, variable.alignment);
  if (offset + variable.size > target_.lds_bytes_per_group) {
    throw InputError(formatted("'{}' uses too much shared memory: {} bytes, and {} has {} for a block", kernel.name,
                               offset + variable.size, target_.name, target_.lds_bytes_per_group),
                     variable.location.is_valid() ? variable.location : kernel.location);
  }
  return static_cast<uint32_t>(offset);
}

// A called function is compiled once, so each of its variables has one place in all the kernels that reach it.
// Those that most kernels reach go first, which leaves the fewest gaps.
void ModuleLayout::place_variables_of_callees(const std::vector<SharedUse>& uses) {
  std::vector<std::vector<uint32_t>> kernels_of(module_.globals.size());
  std::vector<uint32_t> variables;
  for (const SharedUse& use : uses) {
    for (const uint32_t index : use.of_callees) kernels_of[index].push_back(use.kernel);
    variables.insert(variables.end(), use.of_callees.begin(), use.of_callees.end());
  }
  sort_and_merge(variables);
  std::ranges::stable_sort(variables, std::greater(), [&](uint32_t index) { return kernels_of[index].size(); });
  for (const uint32_t index : variables) {
    const uint32_t fullest =
        std::ranges::max(kernels_of[index], {}, [&](uint32_t kernel) { return kernels_shared_[kernel].fixed_bytes; });
    const uint32_t offset = place_shared(index, kernels_shared_[fullest].fixed_bytes, module_.functions[fullest]);
    callees_shared_.offsets[index] = offset;
    for (const uint32_t kernel : kernels_of[index]) {
      kernels_shared_[kernel].offsets[index] = offset;
      kernels_shared_[kernel].fixed_bytes = static_cast<uint32_t>(offset + module_.globals[index].size);
    }
  }
}

void ModuleLayout::place_own_variables(const SharedUse& use) {
  SharedLayout& layout = kernels_shared_[use.kernel];
  for (const uint32_t index : use.own) {
    layout.offsets[index] = place_shared(index, layout.fixed_bytes, module_.functions[use.kernel]);
    layout.fixed_bytes = static_cast<uint32_t>(layout.offsets[index] + module_.globals[index].size);
  }
}

void ModuleLayout::place_dynamic_shared(SharedLayout& layout, uint32_t fixed_bytes) const {
  uint32_t alignment = dynamic_shared_.empty() ? 1 : 16;
  for (const uint32_t index : dynamic_shared_) alignment = std::max(alignment, module_.globals[index].alignment);
  layout.fixed_bytes = static_cast<uint32_t>(align_up(fixed_bytes, alignment));
  for (const uint32_t index : dynamic_shared_) layout.offsets[index] = layout.fixed_bytes;
}

// If called functions use dynamic shared memory, that must start at one place in all the kernels that reach them.
void ModuleLayout::lay_out_shared_memory() {
  kernels_shared_.resize(module_.functions.size());
  std::vector<SharedUse> uses;
  for (uint32_t index = 0; index < module_.functions.size(); ++index)
    if (module_.functions[index].is_kernel) uses.push_back(find_shared_use(index));
  place_variables_of_callees(uses);
  uint32_t common_start = 0;
  for (const SharedUse& use : uses) {
    place_own_variables(use);
    if (use.callees_have_dynamic) common_start = std::max(common_start, kernels_shared_[use.kernel].fixed_bytes);
  }
  place_dynamic_shared(callees_shared_, common_start);
  for (const SharedUse& use : uses) {
    SharedLayout& layout = kernels_shared_[use.kernel];
    place_dynamic_shared(layout, use.callees_have_dynamic ? common_start : layout.fixed_bytes);
    layout.has_dynamic = use.has_dynamic;
    SharedLayout wanted;  // as if the program's own variables were all that there is
    for (const auto* variables : {&use.of_callees, &use.own}) {
      for (const uint32_t index : *variables) {
        const ir::Global& global = module_.globals[index];
        if (!is_helper(global)) wanted.fixed_bytes = align_up(wanted.fixed_bytes, global.alignment) + global.size;
      }
    }
    place_dynamic_shared(wanted, wanted.fixed_bytes);
    layout.reserved_bytes = layout.fixed_bytes - std::min(wanted.fixed_bytes, layout.fixed_bytes);
  }
}

const SharedLayout& ModuleLayout::shared(const ir::Function& function) const {
  return function.is_kernel ? kernels_shared_[index_of(function)] : callees_shared_;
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
