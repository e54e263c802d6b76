// One launch of a kernel: its shape, its limits, and the arguments that the runtime adds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "elf/launch_protocol.h"
#include "runtime/hsa/module.h"
#include "runtime/hsa/occupancy.h"

namespace wavecc::hsa {

inline constexpr uint32_t kMaxBlockThreads = 1024;
// CUDA's limits, which the optimiser counts on.
inline constexpr std::array<uint32_t, 3> kMaxGrid = {INT32_MAX, UINT16_MAX, UINT16_MAX};
inline constexpr uint32_t kMaxArgumentBytes = 1 << 16;
inline constexpr uint32_t kFullStackBytes = 8192;  // The default, where it costs nothing (scratch.h).
// What a block may have at compute capability 8.0. More than there is LDS is kept in global memory.
inline constexpr uint32_t kMaxSharedBytes = 163 << 10;

struct Launch {
  const Kernel* kernel = nullptr;
  std::array<uint32_t, 3> grid = {1, 1, 1};  // In blocks.
  std::array<uint32_t, 3> block = {1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  uint32_t stack_bytes = kFullStackBytes;  // For each thread, if the kernel's stack has no known bound.
  std::vector<std::byte> parameters = {};  // The start of the argument segment, as the caller laid it out.
};

// The most threads that a block of this kernel can have.
uint32_t max_block_threads(const elf::Kernel& kernel);

// Throws Error if a GPU cannot run this. `target` is its Device::chip.
void validate(const Launch& launch, const isa::Target& target);

// The static shared memory that the program declared, and the most dynamic that the kernel can have beside it.
uint32_t declared_shared_bytes(const Kernel& kernel);
uint32_t max_dynamic_shared_bytes(const Kernel& kernel, const isa::Target& target);

// What goes into the packets of a valid launch. Only one with 2^32 threads along x, or more, has several.
struct Dispatch {
  const Kernel* kernel = nullptr;  // The launch's, or one of its variants.
  uint32_t blocks_in_part = 0;     // Along x. The last part has the rest.
  uint32_t argument_bytes = 0;
  uint32_t private_bytes = 0;
  uint32_t group_bytes = 0;
  bool needs_shared_pool = false;
  bool needs_block_counter = false;
  elf::LaunchWords words = {};  // The pool and the counter are left to the caller.
};

Dispatch plan_dispatch(const Launch& launch, const isa::Target& target);

// Fills the whole argument segment of the part that starts at that blockIdx.x. ROCr leaves the hidden arguments to us.
void write_arguments(const Launch& launch, const Dispatch& dispatch, uint32_t first_block, const hsa_queue_t* queue,
                     std::span<std::byte> segment);

}  // namespace wavecc::hsa
