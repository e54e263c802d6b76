// Checks a launch as CUDA does, and packs its arguments.
#include "runtime/core/kernel_launch.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "cuda.h"
#include "runtime/core/hip_limits.h"
#include "runtime/core/host_atomics.h"
#include "runtime/core/runtime.h"
#include "runtime/hsa/scratch.h"

namespace wavecc::core {
namespace {

// Our frames can be larger than NVIDIA's, for which programs choose their limit.
constexpr size_t kStackBytesPerLimitByte = 2;

void check_shape(const Function& function, const hsa::Kernel& kernel, const LaunchShape& shape) {
  const auto& [grid, block, shared_bytes, is_cooperative] = shape;
  require(std::min({grid.x, grid.y, grid.z, block.x, block.y, block.z}) > 0);
  require(grid.x <= hsa::kMaxGrid[0] && grid.y <= hsa::kMaxGrid[1] && grid.z <= hsa::kMaxGrid[2]);
  require(block.x <= hsa::kMaxBlockThreads && block.y <= hsa::kMaxBlockThreads && block.z <= kMaxBlockDepth);
  const unsigned threads = block.x * block.y * block.z;
  require(threads <= hsa::max_block_threads(*kernel.source));
  require(shared_bytes <= static_cast<size_t>(dynamic_shared_limit(function, kernel)));
}

uint32_t stack_bytes_for(const Context& context, const hsa::Kernel& kernel) {
  const size_t limit = context.stack_limit;
  if (limit <= Context::kDefaultStackLimit) return hsa::default_stack_bytes(kernel, context.device());
  return hsa::kFullStackBytes + kStackBytesPerLimitByte * (limit - Context::kDefaultStackLimit);
}

std::vector<std::byte> gather(const hsa::Kernel& kernel, void** arguments) {
  std::vector<std::byte> bytes(kernel.parameter_bytes);
  for (const elf::KernelArgument* parameter : kernel.parameters) {
    require(arguments != nullptr && *arguments != nullptr);
    std::memcpy(bytes.data() + parameter->offset, *arguments++, parameter->size);
  }
  return bytes;
}

std::vector<std::byte> unpack(const hsa::Kernel& kernel, void** extra) {
  const std::byte* buffer = nullptr;
  const size_t* size = nullptr;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    require(extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER || extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<const std::byte*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = static_cast<const size_t*>(extra[1]);
  }
  require(buffer != nullptr && deref(size) >= kernel.parameter_bytes && *size <= hsa::kMaxArgumentBytes);
  return {buffer, buffer + (kernel.source->has_metadata ? kernel.parameter_bytes : *size)};
}

// CUDA promises one address for managed variables and registered memory. Some kernel drivers give the GPU another.
void translate_pointers(const hsa::Kernel& kernel, std::span<std::byte> bytes) {
  for (const elf::KernelArgument* parameter : kernel.parameters) {
    void* pointer = nullptr;
    if (parameter->value_kind != "global_buffer" || parameter->size != sizeof pointer) continue;
    std::memcpy(static_cast<void*>(&pointer), &bytes[parameter->offset], sizeof pointer);
    if (const std::optional<Allocation> allocation = runtime().memory().find(pointer))
      pointer = allocation->device_address(pointer);
    std::memcpy(&bytes[parameter->offset], static_cast<void*>(&pointer), sizeof pointer);
  }
}

}  // namespace

KernelLaunch make_launch(Context& context, Function& function, const LaunchShape& shape, void** arguments,
                         void** extra) {
  const hsa::Kernel& kernel = function.on(context);
  check_shape(function, kernel, shape);
  require(arguments == nullptr || extra == nullptr);
  if (!kernel.source->has_metadata && extra == nullptr)
    throw hsa::Error(hsa::ErrorKind::BadCodeObject, "the code object has no metadata for " + function.name);
  hsa::Launch launch = {&kernel,
                        {shape.grid.x, shape.grid.y, shape.grid.z},
                        {shape.block.x, shape.block.y, shape.block.z},
                        static_cast<uint32_t>(shape.shared_bytes),
                        stack_bytes_for(context, kernel),
                        extra ? unpack(kernel, extra) : gather(kernel, arguments)};
  watch_parameters(launch.parameters);
  if (runtime().memory().has_aliases()) translate_pointers(kernel, launch.parameters);
  hsa::validate(launch, context.device().chip());
  KernelLaunch result = {&function, std::move(launch)};
  if (shape.is_cooperative) make_cooperative(context, result);
  return result;
}

void make_cooperative(Context& context, KernelLaunch& kernel) {
  const hsa::Launch& launch = kernel.launch;
  const auto threads = static_cast<int>(launch.block[0] * launch.block[1] * launch.block[2]);
  const uint64_t resident = uint64_t{context.device().info().multiprocessors} *
                            active_blocks(context, *kernel.function, threads, launch.dynamic_shared_bytes);
  // HIP has a queue of the cooperative type for the scratch memory, but ROCr ends the process at any trap in one.
  require(uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2] <= resident &&
              hsa::has_scratch_for_whole_grid(launch, context.device()),
          cudaErrorCooperativeLaunchTooLarge);
  kernel.is_cooperative = true;
}

int dynamic_shared_limit(const Function& function, const hsa::Kernel& kernel) {
  const int chosen = function.dynamic_shared_limit;
  const int64_t rest =
      (has_hip_limits ? kHipSharedBytes : kDefaultSharedBytes) - int64_t{hsa::declared_shared_bytes(kernel)};
  return chosen >= 0 ? chosen : static_cast<int>(std::max<int64_t>(rest, 0));
}

// This is 2048 on every target, as programs for NVIDIA's take for granted.
int max_threads_per_multiprocessor(const isa::Target& target) {
  return static_cast<int>(hsa::max_resident_waves(target) * target.wave_size);
}

int active_blocks(Context& context, const Function& function, int block_threads, size_t shared_bytes) {
  require(block_threads > 0);
  const hsa::Kernel& kernel = function.on(context);
  if (shared_bytes > static_cast<size_t>(dynamic_shared_limit(function, kernel))) return 0;
  return static_cast<int>(hsa::resident_blocks(kernel, context.device().chip(), block_threads, shared_bytes));
}

}  // namespace wavecc::core
