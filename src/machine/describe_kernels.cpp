#include "machine/describe_kernels.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "machine/kernel_arguments.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

struct CallGraphNode {
  std::vector<uint32_t> callees;
  bool calls_through_pointer = false;
};

CallGraphNode find_callees(const ir::Function& function) {
  CallGraphNode node;
  for (const ir::Block& block : function.blocks) {
    for (const ir::Value value : block.body) {
      if (function[value].op != ir::Op::Call) continue;
      const ir::Instruction& callee = function[function[value].operands[0]];
      if (callee.op == ir::Op::FunctionAddress) {
        node.callees.push_back(static_cast<uint32_t>(callee.immediate));
      } else {
        node.calls_through_pointer = true;
      }
    }
  }
  return node;
}

// The stack that each function's calls need. None is known if it can reach recursion or a call through a pointer.
// Functions are settled from the leaves up, so those on or above a cycle never are.
std::vector<std::optional<uint64_t>> measure_stacks(const std::vector<CallGraphNode>& graph,
                                                    std::span<const Resources> resources) {
  std::vector<std::vector<uint32_t>> callers(graph.size());
  std::vector<size_t> unsettled(graph.size());
  std::vector<uint32_t> ready;
  for (uint32_t function = 0; function < graph.size(); ++function) {
    for (const uint32_t callee : graph[function].callees) callers[callee].push_back(function);
    unsettled[function] = graph[function].callees.size() + (graph[function].calls_through_pointer ? 1 : 0);
    if (unsettled[function] == 0) ready.push_back(function);
  }
  std::vector<std::optional<uint64_t>> stacks(graph.size());
  while (!ready.empty()) {
    const uint32_t function = ready.back();
    ready.pop_back();
    uint64_t deepest = 0;
    for (const uint32_t callee : graph[function].callees)
      deepest = std::max(deepest, *stacks[callee] + resources[callee].frame_bytes);
    stacks[function] = deepest;
    for (const uint32_t caller : callers[function]) {
      if (--unsettled[caller] == 0) ready.push_back(caller);
    }
  }
  return stacks;
}

std::vector<elf::KernelArgument> describe_arguments(const ir::Function& kernel, bool has_hidden) {
  std::vector<elf::KernelArgument> arguments;
  arguments.reserve(kernel.kernel_arguments.size());
  for (const ir::KernelArgument& argument : kernel.kernel_arguments) {
    arguments.push_back({.name = argument.name,
                         .offset = argument.offset,
                         .size = argument.size,
                         .value_kind = argument.is_pointer ? "global_buffer" : "by_value",
                         .address_space = argument.is_pointer ? "global" : ""});
  }
  auto add_hidden = [&](const char* kind, uint32_t offset, uint32_t size) {
    for (const char dimension : {'x', 'y', 'z'}) {
      arguments.push_back({.offset = hidden_arguments_offset(kernel) + offset,
                           .size = size,
                           .value_kind = std::string(kind) + dimension});
      offset += size;
    }
  };
  if (has_hidden) {
    add_hidden("hidden_block_count_", kHiddenBlockCounts, 4);
    add_hidden("hidden_group_size_", kHiddenGroupSizes, 2);
  }
  return arguments;
}

elf::KernelMetadata make_metadata(const ir::Function& kernel, const Resources& needs, bool has_dynamic_stack,
                                  const isa::Target& target) {
  elf::KernelMetadata metadata;
  metadata.name = kernel.name;
  metadata.symbol = kernel.name + ".kd";
  metadata.arguments = describe_arguments(kernel, needs.inputs.has_hidden_arguments);
  metadata.kernarg_segment_size = argument_segment_bytes(kernel, needs.inputs.has_hidden_arguments);
  metadata.kernarg_segment_align = needs.inputs.has_hidden_arguments ? 8 : 4;
  for (const ir::KernelArgument& argument : kernel.kernel_arguments) {
    metadata.kernarg_segment_align = std::max(metadata.kernarg_segment_align, argument.alignment);
  }
  metadata.group_segment_fixed_size = needs.shared_bytes;
  metadata.private_segment_fixed_size = needs.frame_bytes;
  metadata.wavefront_size = target.wave_size;
  metadata.sgpr_count = needs.sgprs + isa::reserved_sgprs(target, needs.uses_scratch);
  metadata.vgpr_count = needs.vgprs;
  metadata.sgpr_spill_count = needs.spilled_sgprs;
  metadata.vgpr_spill_count = needs.spilled_vgprs;
  metadata.max_flat_workgroup_size = kernel.max_block_threads;
  metadata.uses_dynamic_stack = has_dynamic_stack;
  return metadata;
}

elf::KernelDescriptor make_descriptor(const elf::KernelMetadata& metadata, const Resources& needs,
                                      bool flushes_denormals, const isa::Target& target) {
  elf::KernelDescriptor descriptor;
  descriptor.group_segment_size = metadata.group_segment_fixed_size;
  descriptor.private_segment_size = metadata.private_segment_fixed_size;
  descriptor.kernarg_size = metadata.kernarg_segment_size;
  elf::set_register_counts(descriptor, target, metadata.vgpr_count, metadata.sgpr_count);
  if (target.accumulators == isa::Accumulators::Unified) descriptor.accum_offset = (metadata.vgpr_count + 3) / 4 - 1;
  descriptor.denorm_mode_32 = flushes_denormals ? 0 : 3;
  descriptor.enable_private_segment = metadata.private_segment_fixed_size != 0 || metadata.uses_dynamic_stack;
  descriptor.user_sgpr_count = needs.inputs.user_sgprs;
  descriptor.enable_group_id_y = needs.inputs.has_block_id[1];
  descriptor.enable_group_id_z = needs.inputs.has_block_id[2];
  descriptor.work_item_id_dimensions = needs.inputs.thread_id_dimensions - 1;
  descriptor.enable_kernarg_pointer = 1;
  descriptor.enable_flat_scratch_init = needs.uses_scratch && !target.features.architected_scratch;
  descriptor.wave32 = target.wave_size == 32;
  descriptor.uses_dynamic_stack = metadata.uses_dynamic_stack;
  return descriptor;
}

}  // namespace

void describe_kernels(const ir::Module& module, std::span<const Resources> resources, const isa::Target& target,
                      AllocatedProgram& program) {
  std::vector<CallGraphNode> graph;
  Resources of_callees;
  for (size_t index = 0; index < module.functions.size(); ++index) {
    graph.push_back(find_callees(module.functions[index]));
    if (module.functions[index].is_kernel) continue;
    of_callees.sgprs = std::max(of_callees.sgprs, resources[index].sgprs);
    of_callees.vgprs = std::max(of_callees.vgprs, resources[index].vgprs);
    of_callees.frame_bytes = std::max(of_callees.frame_bytes, resources[index].frame_bytes);
  }
  const std::vector<std::optional<uint64_t>> stacks = measure_stacks(graph, resources);

  for (size_t index = 0; index < module.functions.size(); ++index) {
    const ir::Function& kernel = module.functions[index];
    if (!kernel.is_kernel) continue;
    Resources needs = resources[index];
    if (!graph[index].callees.empty() || graph[index].calls_through_pointer) {
      needs.sgprs = std::max(needs.sgprs, of_callees.sgprs);
      needs.vgprs = std::max(needs.vgprs, of_callees.vgprs);
    }
    // The runtime adds its stack limit to a dynamic stack. Room for the largest frame is there whatever that limit.
    const uint64_t scratch_bytes = needs.frame_bytes + stacks[index].value_or(of_callees.frame_bytes);
    if (scratch_bytes > target.max_scratch_bytes) {
      throw InputError(formatted("'{}' needs {} bytes of local memory, but a thread has only {} on {}", kernel.name,
                                 scratch_bytes, target.max_scratch_bytes, target.name),
                       kernel.location);
    }
    needs.frame_bytes = static_cast<unsigned>(scratch_bytes);
    AllocatedFunction& function = program.functions[index];
    function.metadata = make_metadata(kernel, needs, !stacks[index].has_value(), target);
    function.descriptor = make_descriptor(function.metadata, needs, module.flush_f32_denormals, target);
    function.numbered_sgprs = needs.sgprs;
    function.uses_flat_scratch = function.descriptor.enable_flat_scratch_init != 0;
  }
}

unsigned vgpr_limit_for_block(const isa::Target& target, unsigned threads) {
  constexpr unsigned kSimdsPerUnit = 4;
  const unsigned waves = (std::max(threads, 1U) + target.wave_size - 1) / target.wave_size;
  return std::min(target.addressable_vgprs, isa::vgpr_budget(target, (waves + kSimdsPerUnit - 1) / kSimdsPerUnit));
}

}  // namespace wavecc::machine
