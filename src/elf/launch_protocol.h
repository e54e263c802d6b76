// What wavecc's kernels and its runtime agree on beyond the AMDHSA ABI. docs/runtime-internals.md describes it.
#pragma once

#include <cstdint>
#include <string_view>

namespace wavecc::elf {

// A kernel may have variants, under its own name with one of these after it. The runtime chooses at each launch.
// This one is for launches that are not regular, if the kernel itself counts on that.
inline constexpr std::string_view kAnyShapeSuffix = ".any_shape";
// This one keeps shared memory in global memory, for launches that need more than there is LDS.
inline constexpr std::string_view kLargeSharedSuffix = ".large_shared";

constexpr bool is_variant(std::string_view kernel) {
  return kernel.ends_with(kAnyShapeSuffix) || kernel.ends_with(kLargeSharedSuffix);
}

// The symbol of a __managed__ variable is a pointer to it. Code that has no host half also holds the variable's initial
// value, under its name with this after it.
inline constexpr std::string_view kManagedValueSuffix = ".managed";

// A regular launch has a multiple of this many threads along x, and at most that many blocks.
inline constexpr uint32_t kRegularRowThreads = 32;
inline constexpr uint32_t kMaxRegularBlocks = 1U << 21;

// The pool behind kLargeSharedSuffix is a word for each slot, which is 1 while a block has it, and then the slots.
inline constexpr uint32_t kSharedPoolHeaderBytes = 4096;
inline constexpr uint32_t kSharedPoolSlotBytes = 256 << 10;

// In the order of ir::LaunchWord.
struct LaunchWords {
  uint32_t stack_limit = 0;
  uint32_t thread_stack_start = 0;
  uint32_t thread_stack_end = 0;
  uint32_t shared_pool_slots = 0;
  uint64_t shared_pool = 0;
  uint32_t dynamic_shared_bytes = 0;
  uint32_t total_shared_bytes = 0;
  uint32_t multiprocessors = 0;
  uint32_t launch_number = 0;
  // On a GPU of several dies: a word that is zero, which the kernel leaves zero. The block has a word of LDS at least.
  uint64_t block_counter = 0;
};
// Where they lie among the hidden arguments: in a stretch that code object version 5 leaves unused.
inline constexpr uint32_t kHiddenLaunchWords = 128;

// A thread whose stack is full stores here, in a page that is never mapped, so that the fault tells its own cause.
inline constexpr uint64_t kStackOverflowAddress = 0x5000;

}  // namespace wavecc::elf
