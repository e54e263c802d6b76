// ROCr gives a queue scratch memory for every wave slot of the GPU, and lets it keep that up to a limit. Above it, the
// queue stops before and after each launch while a host thread lends the memory and takes it back.
#include "runtime/hsa/scratch.h"

#include <algorithm>

#include "support/rounding.h"

namespace wavecc::hsa {
namespace {

constexpr uint32_t kMaxBytesPerWave = 8387584;  // MAX_WAVE_SCRATCH
constexpr uint32_t kWaveGranuleBytes = 1024;
constexpr uint32_t kSlotsPerComputeUnit = 32;
constexpr uint64_t kAddressableBytesPerDie = uint64_t{4} << 30;
constexpr uint64_t kKeptBytesPerDie = kAddressableBytesPerDie / 8;  // By all queues together.
constexpr uint64_t kKeptBytesPerQueue = 140 << 20;                  // Unless HSA_SCRATCH_SINGLE_LIMIT says otherwise.
// ROCr rounds the compute units up to a multiple of the shader engines, which adds fewer than this.
constexpr uint32_t kMaxShaderEngines = 8;

// NVIDIA's frames are rarely below 32 bytes, and then ours are small too; so its 1 KiB holds no more than this many of
// ours, or this many bytes of them. docs/runtime-internals.md has the measurements.
constexpr uint32_t kLeastFrames = 32;
constexpr uint32_t kLeastStackBytes = 1280;
constexpr uint32_t kFramesInReserve = 2;  // A recursive function's own, and its callee's.

uint32_t kept_bytes_per_thread(const Device& device) {
  const DeviceInfo& info = device.info();
  const isa::Target& target = device.target();
  uint64_t limit = info.dies * kKeptBytesPerDie;
  // The firmware of gfx942 and gfx950 can give scratch memory back when asked, so there only the limit of the whole GPU
  // counts.
  if (!target.features.several_dies)
    limit = std::min(limit, device.platform().settings().scratch_limit.value_or(kKeptBytesPerQueue));
  const uint64_t slots = align_up(info.compute_units, kMaxShaderEngines) * kSlotsPerComputeUnit;
  return limit / slots / kWaveGranuleBytes * kWaveGranuleBytes / target.wave_size;
}

uint32_t stack_for(const elf::Kernel& kernel, uint32_t kept_bytes) {
  // Another compiler's kernel does not check its stack, and one whose threads wait within recursion has two.
  if (kernel.metadata.stack_reserve == 0 || kernel.metadata.thread_stack_bytes != 0) return kFullStackBytes;
  const uint32_t room = kept_bytes - std::min(kept_bytes, kernel.descriptor.private_segment_size);
  const uint64_t least =
      std::max<uint64_t>(kLeastStackBytes, uint64_t{kernel.metadata.stack_reserve} / kFramesInReserve * kLeastFrames);
  return room >= least ? std::min(room, kFullStackBytes) : kFullStackBytes;
}

}  // namespace

uint32_t max_scratch_bytes(const isa::Target& target) {
  return std::min(target.max_scratch_bytes, kMaxBytesPerWave / target.wave_size);
}

uint32_t default_stack_bytes(const Kernel& kernel, const Device& device) {
  if (!kernel.source->descriptor.uses_dynamic_stack || device.platform().is_emulated()) return kFullStackBytes;
  const uint32_t kept_bytes = kept_bytes_per_thread(device);
  uint32_t bytes = stack_for(*kernel.source, kept_bytes);
  for (const Kernel* variant : {kernel.any_shape, kernel.large_shared})
    if (variant != nullptr) bytes = std::max(bytes, stack_for(*variant->source, kept_bytes));
  return bytes;
}

bool has_scratch_for_whole_grid(const Launch& launch, const Device& device) {
  const isa::Target& target = device.target();
  const uint64_t private_bytes = plan_dispatch(launch, target).private_bytes;
  if (private_bytes == 0) return true;
  const uint64_t block_waves = divide_up(launch.block[0] * launch.block[1] * launch.block[2], target.wave_size);
  const uint64_t waves = block_waves * launch.grid[0] * launch.grid[1] * launch.grid[2];
  const uint64_t bytes = waves * align_up(private_bytes * target.wave_size, kWaveGranuleBytes);
  const uint64_t addressable = device.info().dies * (kAddressableBytesPerDie - kKeptBytesPerDie);
  return bytes <= std::min(addressable, device.available_bytes().value_or(device.info().memory_bytes));
}

}  // namespace wavecc::hsa
