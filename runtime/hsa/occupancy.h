// How many blocks a GPU holds at once. A cooperative launch hangs if this is too high.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/target.h"

namespace wavecc::elf {
struct Kernel;
}

namespace wavecc::hsa {

struct Kernel;

// A block on RDNA may spread over both compute units of a work-group processor, so that is what HIP counts too (clr,
// ihipOccupancyMaxActiveBlocksPerMultiprocessor).
inline uint32_t compute_units_per_multiprocessor(const isa::Target& target) {
  return target.family->compute_units_per_multiprocessor;
}

uint32_t max_resident_blocks(const isa::Target& target);
uint32_t max_resident_waves(const isa::Target& target);

// Whether the registers of one multiprocessor suffice for a block.
bool block_fits(const elf::Kernel& kernel, const isa::Target& target, uint32_t block_threads);

// On one multiprocessor.
uint32_t resident_blocks(const Kernel& kernel, const isa::Target& target, uint32_t block_threads,
                         size_t dynamic_shared_bytes);

}  // namespace wavecc::hsa
