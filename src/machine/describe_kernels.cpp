#include "machine/describe_kernels.h"

#include <algorithm>
#include <string>
#include <vector>

#include "machine/kernel_arguments.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

// By function: the stack that it needs, up to and including the next frame of a recursive function. Each of those
// checks on entry that there is room, so nothing deeper counts.
std::vector<uint64_t> measure_stacks(const ir::CallGraph& calls, std::span<const Resources> resources) {
  std::vector<uint64_t> stacks(resources.size());
  for (const uint32_t function : calls.callees_first()) {
    for (const uint32_t callee : calls.callees(function))
      stacks[function] =
          std::max(stacks[function], calls.is_recursive(callee) ? resources[callee].frame_bytes : stacks[callee]);
    stacks[function] += resources[function].frame_bytes;
  }
  return stacks;
}

std::vector<elf::KernelArgument> describe_arguments(const ir::Function& kernel, bool has_hidden,
                                                    const isa::Target& target) {
  std::vector<elf::KernelArgument> arguments;
  arguments.reserve(kernel.kernel_arguments.size());
  for (const ir::KernelArgument& argument : kernel.kernel_arguments) {
    arguments.push_back({.name = argument.name,
                         .offset = argument.offset,
                         .size = argument.size,
                         .value_kind = argument.is_pointer ? "global_buffer" : "by_value",
                         .address_space = argument.is_pointer ? "global" : ""});
  }
  const uint32_t start = hidden_arguments_offset(kernel);
  auto add_hidden = [&](const char* kind, uint32_t offset, uint32_t size) {
    for (const char dimension : {'x', 'y', 'z'}) {
      arguments.push_back({.offset = start + offset, .size = size, .value_kind = std::string(kind) + dimension});
      offset += size;
    }
  };
  if (has_hidden) {
    add_hidden("hidden_block_count_", kHiddenBlockCounts, 4);
    add_hidden("hidden_group_size_", kHiddenGroupSizes, 2);
    arguments.push_back({.offset = start + kHiddenFirstBlock, .size = 8, .value_kind = "hidden_global_offset_x"});
  }
  if (!target.family->has_aperture_registers) {
    arguments.push_back({.offset = start + kHiddenPrivateBase, .size = 4, .value_kind = "hidden_private_base"});
    arguments.push_back({.offset = start + kHiddenSharedBase, .size = 4, .value_kind = "hidden_shared_base"});
    arguments.push_back({.offset = start + kHiddenQueue, .size = 8, .value_kind = "hidden_queue_ptr"});
  }
  return arguments;
}

elf::KernelMetadata make_metadata(const ir::Function& kernel, const Resources& needs, const isa::Target& target) {
  elf::KernelMetadata metadata;
  metadata.name = kernel.name;
  metadata.symbol = kernel.name + ".kd";
  metadata.arguments = describe_arguments(kernel, needs.inputs.has_hidden_arguments, target);
  metadata.kernarg_segment_size = argument_segment_bytes(kernel, needs.inputs.has_hidden_arguments);
  metadata.kernarg_segment_align = needs.inputs.has_hidden_arguments ? 8 : 4;
  for (const ir::KernelArgument& argument : kernel.kernel_arguments) {
    metadata.kernarg_segment_align = std::max(metadata.kernarg_segment_align, argument.alignment);
  }
  metadata.group_segment_fixed_size = needs.shared_bytes;
  metadata.private_segment_fixed_size = needs.frame_bytes;
  metadata.wavefront_size = target.wave_size;
  metadata.sgpr_count = needs.sgprs + isa::reserved_sgprs(target, needs.uses_scratch);
  metadata.vgpr_count = isa::combined_vgprs(target, needs.vgprs, needs.agprs);
  metadata.agpr_count = needs.agprs;
  metadata.sgpr_spill_count = needs.spilled_sgprs;
  metadata.vgpr_spill_count = needs.spilled_vgprs;
  metadata.max_flat_workgroup_size = kernel.max_block_threads;
  if (needs.inputs.has_launch_words)
    metadata.launch_words_offset = hidden_arguments_offset(kernel) + elf::kHiddenLaunchWords;
  metadata.reserved_shared_bytes = needs.reserved_shared_bytes;
  metadata.ignores_dynamic_shared = needs.reaches_dynamic_shared ? 0 : 1;
  metadata.runs_in_parts = 1;
  metadata.thread_stack_bytes = needs.thread_stack_bytes;
  return metadata;
}

elf::KernelDescriptor make_descriptor(const elf::KernelMetadata& metadata, const Resources& needs,
                                      bool flushes_denormals, const isa::Target& target) {
  elf::KernelDescriptor descriptor;
  descriptor.group_segment_size = metadata.group_segment_fixed_size;
  descriptor.private_segment_size = metadata.private_segment_fixed_size;
  descriptor.kernarg_size = metadata.kernarg_segment_size;
  elf::set_register_counts(descriptor, target, metadata.vgpr_count, metadata.sgpr_count);
  if (target.accumulators == isa::Accumulators::Unified) descriptor.accum_offset = (needs.vgprs + 3) / 4 - 1;
  descriptor.denorm_mode_32 = flushes_denormals ? 0 : 3;
  descriptor.enable_private_segment = metadata.private_segment_fixed_size != 0 || metadata.uses_dynamic_stack;
  descriptor.user_sgpr_count = needs.inputs.user_sgprs;
  descriptor.enable_group_id_y = needs.inputs.has_block_id[1];
  descriptor.enable_group_id_z = needs.inputs.has_block_id[2];
  descriptor.work_item_id_dimensions = needs.inputs.thread_id_dimensions - 1;
  descriptor.enable_kernarg_pointer = 1;
  descriptor.enable_flat_scratch_init = needs.uses_scratch && !target.features.architected_scratch;
  descriptor.enable_private_segment_buffer = needs.uses_scratch && has_scratch_resource(target);
  descriptor.wave32 = target.wave_size == 32;
  descriptor.uses_dynamic_stack = metadata.uses_dynamic_stack;
  return descriptor;
}

}  // namespace

void describe_kernels(const ir::Module& module, const ir::CallGraph& calls, std::span<const Resources> resources,
                      const isa::Target& target, AllocatedProgram& program) {
  const std::vector<uint64_t> stacks = measure_stacks(calls, resources);
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    const ir::Function& kernel = module.functions[index];
    if (!kernel.is_kernel) continue;
    Resources needs = resources[index];
    uint64_t reserve = 0;
    for (const uint32_t callee : calls.reachable_from(index)) {
      needs.sgprs = std::max(needs.sgprs, resources[callee].sgprs);
      needs.vgprs = std::max(needs.vgprs, resources[callee].vgprs);
      needs.agprs = std::max(needs.agprs, resources[callee].agprs);
      if (calls.is_recursive(callee)) reserve = std::max(reserve, stacks[callee]);
    }
    // The runtime adds its stack limit to a dynamic stack. Room for one level is there whatever that limit.
    const uint64_t scratch_bytes = stacks[index] + reserve;
    if (scratch_bytes > target.max_scratch_bytes) {
      throw InputError(formatted("'{}' needs {} bytes of local memory, but a thread has only {} on {}", kernel.name,
                                 scratch_bytes, target.max_scratch_bytes, target.name),
                       kernel.location);
    }
    needs.frame_bytes = static_cast<unsigned>(scratch_bytes);
    AllocatedFunction& function = program.functions[index];
    function.metadata = make_metadata(kernel, needs, target);
    function.metadata.uses_dynamic_stack = calls.reaches_recursion(index) || needs.thread_stack_bytes != 0;
    function.metadata.stack_reserve = static_cast<uint32_t>(reserve);
    function.descriptor = make_descriptor(function.metadata, needs, module.flush_f32_denormals, target);
    function.numbered_sgprs = needs.sgprs;
    function.uses_flat_scratch = function.descriptor.enable_flat_scratch_init != 0;
  }
}

}  // namespace wavecc::machine
