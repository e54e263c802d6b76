// Registers, wave slots, barriers and LDS each set a limit.
#include "runtime/hsa/occupancy.h"

#include <algorithm>

#include "runtime/hsa/launch.h"
#include "support/rounding.h"

namespace wavecc::hsa {
namespace {

constexpr uint32_t kSimdsPerMultiprocessor = 4;
constexpr uint32_t kBarriersPerComputeUnit = 16;
// The SIMDs of gfx900 to gfx908 have room for 40, but HIP counts on no more being started, and ROCr has scratch for no
// more.
constexpr uint32_t kWavesPerComputeUnit = 32;

// A kernel that is not in work-group processor mode keeps each block within one compute unit.
uint32_t parts_of_multiprocessor(const elf::Kernel& kernel, const isa::Target& target) {
  return kernel.descriptor.workgroup_processor_mode != 0 ? 1 : compute_units_per_multiprocessor(target);
}

uint32_t blocks_by_waves(const elf::Kernel& kernel, const isa::Target& target, uint32_t block_threads) {
  const isa::ResourceUse registers = {.vgprs = elf::granted_vgprs(kernel.descriptor, target),
                                      .sgprs = elf::granted_sgprs(kernel.descriptor, target)};
  const uint32_t waves =
      std::min(isa::occupancy(target, registers).waves_per_simd * kSimdsPerMultiprocessor, max_resident_waves(target));
  const uint32_t parts = parts_of_multiprocessor(kernel, target);
  return waves / parts / divide_up(block_threads, target.wave_size) * parts;
}

uint32_t resident_blocks_of(const elf::Kernel& kernel, const isa::Target& target, uint32_t block_threads,
                            size_t dynamic_shared_bytes) {
  const uint32_t blocks = std::min(blocks_by_waves(kernel, target, block_threads), max_resident_blocks(target));
  const uint64_t granules = divide_up(kernel.descriptor.group_segment_size + dynamic_shared_bytes, target.lds_granule);
  if (granules == 0) return blocks;
  const uint32_t parts = parts_of_multiprocessor(kernel, target);
  return std::min<uint64_t>(blocks, target.lds_bytes_per_unit / parts / (granules * target.lds_granule) * parts);
}

}  // namespace

uint32_t max_resident_blocks(const isa::Target& target) {
  return kBarriersPerComputeUnit * compute_units_per_multiprocessor(target);
}

uint32_t max_resident_waves(const isa::Target& target) {
  return kWavesPerComputeUnit * compute_units_per_multiprocessor(target);
}

bool block_fits(const elf::Kernel& kernel, const isa::Target& target, uint32_t block_threads) {
  return blocks_by_waves(kernel, target, block_threads) != 0;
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
