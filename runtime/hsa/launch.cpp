// Checks a launch against the kernel and the GPU, and lays out its arguments.
#include "runtime/hsa/launch.h"

#include <hsa/amd_hsa_queue.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string_view>

#include "runtime/hsa/scratch.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::hsa {
namespace {

// Of a grid that is too long for one dispatch: 2^31 threads at most.
constexpr uint32_t kBlocksInPart = (1U << 31) / kMaxBlockThreads;

// A dispatch packet counts the threads of each axis in 32 bits. Only x can have more.
bool fits_a_packet(const Launch& launch) { return uint64_t{launch.grid[0]} * launch.block[0] <= UINT32_MAX; }

// Zero is right for the rest: remainders, the other global offsets, and services that our kernels do not use.
uint64_t hidden_value(std::string_view kind, const Launch& launch, uint32_t first_block, const hsa_queue_t* queue) {
  const size_t axis = kind.back() - 'x';
  if (kind.starts_with("hidden_block_count_") && axis < 3) return launch.grid[axis];
  if (kind.starts_with("hidden_group_size_") && axis < 3) return launch.block[axis];
  if (kind == "hidden_global_offset_x") return first_block;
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
    if (launch.grid[axis] > kMaxGrid[axis])
      fail(formatted("a grid can have at most {} blocks along {}", kMaxGrid[axis], "xyz"[axis]));
    threads *= std::min(launch.block[axis], kMaxBlockThreads + 1);
  }
  if (threads > max_block_threads(kernel))
    fail(formatted("a block of this kernel can have at most {} threads", max_block_threads(kernel)));
  if (!fits_a_packet(launch) && kernel.metadata.runs_in_parts == 0) {
    fail(formatted(
        "{} blocks of {} threads along x are too many for this kernel; compile it with this release of wavecc",
        launch.grid[0], launch.block[0]));
  }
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
  if (!kernel.descriptor.uses_dynamic_stack || fixed > max_scratch_bytes(target)) return;
  const uint32_t room = max_scratch_bytes(target) - fixed;
  const bool has_thread_stack = kernel.metadata.thread_stack_bytes != 0;
  uint32_t for_calls = std::min(stack_bytes, room);
  if (has_thread_stack) for_calls = kernel.metadata.stack_reserve == 0 ? 0 : std::min(stack_bytes, room / 2);
  const uint32_t end_of_calls = fixed + for_calls;
  const uint64_t for_threads = has_thread_stack ? uint64_t{stack_bytes} + kernel.metadata.thread_stack_bytes : 0;
  dispatch.private_bytes =
      std::min<uint64_t>(align_up(end_of_calls + for_threads, kAlignment), max_scratch_bytes(target));
  dispatch.words.stack_limit = end_of_calls - kernel.metadata.stack_reserve + 1;
  dispatch.words.thread_stack_start = end_of_calls;
  dispatch.words.thread_stack_end = dispatch.private_bytes;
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
  limit(descriptor.private_segment_size, max_scratch_bytes(target), "scratch memory for each thread");
  limit(dispatch.argument_bytes, kMaxArgumentBytes, "arguments");
  // A compiler sees to this, but only for the chip that it was told of.
  const uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  if (!block_fits(*dispatch.kernel->source, target, threads)) {
    throw Error(ErrorKind::BadLaunch,
                formatted("{0} has too few registers for {1} threads of this kernel; compile it with -arch={0}, and "
                          "unset HSA_OVERRIDE_GFX_VERSION",
                          target.name, threads));
  }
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
  dispatch.blocks_in_part = fits_a_packet(launch) ? launch.grid[0] : kBlocksInPart;
  const elf::Kernel& kernel = *dispatch.kernel->source;
  const double blocks = 1.0 * launch.grid[0] * launch.grid[1] * launch.grid[2];
  dispatch.needs_block_counter =
      target.features.several_dies && kernel.metadata.launch_words_offset != 0 && blocks > 1 && blocks <= UINT32_MAX;
  if (dispatch.needs_block_counter) dispatch.group_bytes = std::max<uint32_t>(dispatch.group_bytes, sizeof(uint32_t));
  dispatch.argument_bytes = std::max({kernel.descriptor.kernarg_size, kernel.metadata.kernarg_segment_size,
                                      static_cast<uint32_t>(launch.parameters.size())});
  dispatch.words.dynamic_shared_bytes = launch.dynamic_shared_bytes;
  dispatch.words.total_shared_bytes = shared_bytes;
  static std::atomic<uint32_t> launches = 0;
  dispatch.words.launch_number = ++launches;
  plan_stacks(dispatch, launch.stack_bytes, target);
  return dispatch;
}

void write_arguments(const Launch& launch, const Dispatch& dispatch, uint32_t first_block, const hsa_queue_t* queue,
                     std::span<std::byte> segment) {
  const elf::KernelMetadata& metadata = dispatch.kernel->source->metadata;
  const auto end_of_parameters = std::copy(launch.parameters.begin(), launch.parameters.end(), segment.begin());
  std::fill(end_of_parameters, segment.end(), std::byte{0});
  for (const elf::KernelArgument& argument : metadata.arguments) {
    if (!argument.is_hidden()) continue;
    const uint64_t value = hidden_value(argument.value_kind, launch, first_block, queue);
    std::memcpy(segment.data() + argument.offset, &value, std::min<size_t>(argument.size, sizeof value));
  }
  if (metadata.launch_words_offset != 0)
    std::memcpy(segment.data() + metadata.launch_words_offset, &dispatch.words, sizeof dispatch.words);
}

}  // namespace wavecc::hsa
