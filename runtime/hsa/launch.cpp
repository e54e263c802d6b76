// Checks a launch against the kernel and the GPU, and lays out its arguments.
#include "runtime/hsa/launch.h"

#include <hsa/amd_hsa_queue.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "support/format.h"

namespace wavecc::hsa {
namespace {

uint64_t round_up(uint64_t value, uint64_t multiple) { return (value + multiple - 1) / multiple * multiple; }

// Zero is right for the rest: remainders, global offsets, and services that our kernels do not use.
uint64_t hidden_value(std::string_view kind, const Launch& launch, const hsa_queue_t* queue) {
  const size_t axis = kind.back() - 'x';
  if (kind.starts_with("hidden_block_count_") && axis < 3) return launch.grid[axis];
  if (kind.starts_with("hidden_group_size_") && axis < 3) return launch.block[axis];
  if (kind == "hidden_grid_dims") return 3;
  if (kind == "hidden_dynamic_lds_size") return launch.dynamic_shared_bytes;
  if (kind == "hidden_queue_ptr") return reinterpret_cast<uintptr_t>(queue);
  const auto* amd_queue = reinterpret_cast<const amd_queue_t*>(queue);
  if (kind == "hidden_shared_base") return amd_queue->group_segment_aperture_base_hi;
  if (kind == "hidden_private_base") return amd_queue->private_segment_aperture_base_hi;
  return 0;
}

void validate_shape(const Launch& launch) {
  const auto fail = [](const std::string& message) { throw Error(ErrorKind::BadLaunch, message); };
  const elf::Kernel& kernel = *launch.kernel->source;
  uint64_t threads = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] == 0 || launch.block[axis] == 0) fail("no size of a grid or a block may be 0");
    if (uint64_t{launch.grid[axis]} * launch.block[axis] > UINT32_MAX)
      fail(formatted("{} blocks of {} threads along {} are too many: AMD GPUs count an axis in 32 bits",
                     launch.grid[axis], launch.block[axis], "xyz"[axis]));
    threads *= std::min(launch.block[axis], kMaxBlockThreads + 1);
  }
  if (threads > max_block_threads(kernel))
    fail(formatted("a block of this kernel can have at most {} threads", max_block_threads(kernel)));
  const std::array<uint32_t, 3>& required = kernel.metadata.required_workgroup_size;
  if (required[0] != 0 && required != launch.block)
    fail(formatted("the kernel needs blocks of {},{},{}", required[0], required[1], required[2]));
}

bool can_exceed_lds(const Kernel& kernel) {
  return kernel.large_shared != nullptr || kernel.source->metadata.ignores_dynamic_shared != 0;
}

// Scratch memory holds the fixed part, then the stack of calls, then that of the calls in which threads wait.
void plan_stacks(Dispatch& dispatch, uint32_t stack_bytes, const isa::Target& target) {
  constexpr uint32_t kAlignment = 16;
  const elf::Kernel& kernel = *dispatch.kernel->source;
  const uint32_t fixed = dispatch.private_bytes = kernel.descriptor.private_segment_size;
  if (!kernel.descriptor.uses_dynamic_stack || fixed > target.max_scratch_bytes) return;
  const uint32_t room = target.max_scratch_bytes - fixed;
  const bool has_thread_stack = kernel.metadata.thread_stack_bytes != 0;
  uint32_t for_calls = std::min(stack_bytes, room);
  if (has_thread_stack) for_calls = kernel.metadata.stack_reserve == 0 ? 0 : std::min(stack_bytes, room / 2);
  const uint32_t end_of_calls = fixed + for_calls;
  const uint64_t for_threads = has_thread_stack ? uint64_t{stack_bytes} + kernel.metadata.thread_stack_bytes : 0;
  dispatch.private_bytes =
      std::min<uint64_t>(round_up(end_of_calls + for_threads, kAlignment), target.max_scratch_bytes);
  dispatch.words.stack_limit = end_of_calls - kernel.metadata.stack_reserve + 1;
  dispatch.words.thread_stack_start = end_of_calls;
  dispatch.words.thread_stack_end = dispatch.private_bytes;
}

uint32_t resident_blocks_of(const elf::Kernel& kernel, const isa::Target& target, uint32_t block_threads,
                            size_t dynamic_shared_bytes) {
  const elf::KernelDescriptor& descriptor = kernel.descriptor;
  const isa::ResourceUse registers = {.vgprs = elf::granted_vgprs(descriptor, target),
                                      .sgprs = elf::granted_sgprs(descriptor, target)};
  const uint32_t waves = isa::occupancy(target, registers).waves_per_simd * simds_per_compute_unit(target);
  const uint32_t waves_per_block = round_up(block_threads, target.wave_size) / target.wave_size;
  // A block that needs a whole work-group processor still runs, so it counts as one.
  uint32_t blocks = std::clamp(waves / waves_per_block, 1u, kMaxResidentBlocks);
  const uint64_t shared_bytes = round_up(descriptor.group_segment_size + dynamic_shared_bytes, target.lds_granule);
  if (shared_bytes != 0) blocks = std::min<uint64_t>(blocks, target.lds_bytes_per_group / shared_bytes);
  return blocks;
}

}  // namespace

uint32_t max_block_threads(const elf::Kernel& kernel) {
  return std::min(kernel.metadata.max_flat_workgroup_size, kMaxBlockThreads);
}

uint32_t declared_shared_bytes(const Kernel& kernel) {
  const uint32_t fixed = kernel.source->descriptor.group_segment_size;
  return fixed - std::min(fixed, kernel.source->metadata.reserved_shared_bytes);
}

uint32_t max_dynamic_shared_bytes(const Kernel& kernel, const isa::Target& target) {
  if (can_exceed_lds(kernel)) return kMaxSharedBytes - std::min(kMaxSharedBytes, declared_shared_bytes(kernel));
  return target.lds_bytes_per_group -
         std::min(target.lds_bytes_per_group, kernel.source->descriptor.group_segment_size);
}

void validate(const Launch& launch, const isa::Target& target) {
  validate_shape(launch);
  const auto limit = [](uint64_t needed, uint64_t most, std::string_view what) {
    if (needed > most)
      throw Error(ErrorKind::BadLaunch,
                  formatted("the launch needs {} bytes of {}; the limit is {}", needed, what, most));
  };
  const Dispatch dispatch = plan_dispatch(launch, target);
  const elf::KernelDescriptor& descriptor = dispatch.kernel->source->descriptor;
  if (can_exceed_lds(*launch.kernel)) {
    limit(uint64_t{declared_shared_bytes(*launch.kernel)} + launch.dynamic_shared_bytes, kMaxSharedBytes,
          "shared memory");
  } else {
    limit(uint64_t{descriptor.group_segment_size} + launch.dynamic_shared_bytes, target.lds_bytes_per_group,
          "shared memory");
  }
  limit(descriptor.private_segment_size, target.max_scratch_bytes, "scratch memory for each thread");
  limit(dispatch.argument_bytes, kMaxArgumentBytes, "arguments");
}

Dispatch plan_dispatch(const Launch& launch, const isa::Target& target) {
  Dispatch dispatch{.kernel = launch.kernel};
  const bool is_regular = launch.block[0] % elf::kRegularRowThreads == 0 && launch.grid[0] <= elf::kMaxRegularBlocks;
  if (!is_regular && launch.kernel->any_shape != nullptr) dispatch.kernel = launch.kernel->any_shape;
  const uint64_t shared_bytes =
      uint64_t{dispatch.kernel->source->descriptor.group_segment_size} + launch.dynamic_shared_bytes;
  dispatch.needs_shared_pool = shared_bytes > target.lds_bytes_per_group && launch.kernel->large_shared != nullptr;
  if (dispatch.needs_shared_pool) dispatch.kernel = launch.kernel->large_shared;
  // A block that uses the pool is given all the LDS, so that no more are resident than the pool has slots.
  dispatch.group_bytes = std::min<uint64_t>(shared_bytes, target.lds_bytes_per_group);
  const elf::Kernel& kernel = *dispatch.kernel->source;
  dispatch.argument_bytes = std::max({kernel.descriptor.kernarg_size, kernel.metadata.kernarg_segment_size,
                                      static_cast<uint32_t>(launch.parameters.size())});
  plan_stacks(dispatch, launch.stack_bytes, target);
  return dispatch;
}

void write_arguments(const Launch& launch, const Dispatch& dispatch, const hsa_queue_t* queue,
                     std::span<std::byte> segment) {
  const elf::KernelMetadata& metadata = dispatch.kernel->source->metadata;
  const auto end_of_parameters = std::copy(launch.parameters.begin(), launch.parameters.end(), segment.begin());
  std::fill(end_of_parameters, segment.end(), std::byte{0});
  for (const elf::KernelArgument& argument : metadata.arguments) {
    if (!argument.is_hidden()) continue;
    const uint64_t value = hidden_value(argument.value_kind, launch, queue);
    std::memcpy(segment.data() + argument.offset, &value, std::min<size_t>(argument.size, sizeof value));
  }
  if (metadata.launch_words_offset != 0)
    std::memcpy(segment.data() + metadata.launch_words_offset, &dispatch.words, sizeof dispatch.words);
}

// The block's shape is not known, so the count must hold for the variant too.
uint32_t resident_blocks(const Kernel& kernel, const isa::Target& target, uint32_t block_threads,
                         size_t dynamic_shared_bytes) {
  if (block_threads == 0 || block_threads > max_block_threads(*kernel.source)) return 0;
  if (dynamic_shared_bytes > max_dynamic_shared_bytes(kernel, target)) return 0;
  if (kernel.source->descriptor.group_segment_size + dynamic_shared_bytes > target.lds_bytes_per_group) return 1;
  const uint32_t blocks = resident_blocks_of(*kernel.source, target, block_threads, dynamic_shared_bytes);
  if (kernel.any_shape == nullptr) return blocks;
  return std::min(blocks, resident_blocks_of(*kernel.any_shape->source, target, block_threads, dynamic_shared_bytes));
}

}  // namespace wavecc::hsa
