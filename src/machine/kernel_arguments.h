// The layout of a kernel's argument segment: the source's arguments, then the hidden ones that the runtime fills.
#pragma once

#include <cstdint>

#include "elf/launch_protocol.h"
#include "ir/ir.h"

namespace wavecc::machine {

// Offsets within the hidden arguments, which have the standard AMDHSA layout.
inline constexpr uint32_t kHiddenBlockCounts = 0;  // three of 32 bits
inline constexpr uint32_t kHiddenGroupSizes = 12;  // three of 16 bits
inline constexpr uint32_t kHiddenFirstBlock = 40;  // the global offset along x, which HIP leaves at 0
inline constexpr uint32_t kHiddenPrivateBase = 192;
inline constexpr uint32_t kHiddenSharedBase = 196;
inline constexpr uint32_t kHiddenQueue = 200;
inline constexpr uint32_t kHiddenBytesRead = elf::kHiddenLaunchWords + sizeof(elf::LaunchWords);
inline constexpr uint32_t kHiddenBytes = 256;

// Rounded up to whole words.
inline uint32_t explicit_argument_bytes(const ir::Function& kernel) {
  if (kernel.kernel_arguments.empty()) return 0;
  return (kernel.kernel_arguments.back().offset + kernel.kernel_arguments.back().size + 3) / 4 * 4;
}

inline uint32_t hidden_arguments_offset(const ir::Function& kernel) {
  return (explicit_argument_bytes(kernel) + 7) / 8 * 8;
}

inline uint32_t argument_segment_bytes(const ir::Function& kernel, bool has_hidden_arguments) {
  return has_hidden_arguments ? hidden_arguments_offset(kernel) + kHiddenBytes : explicit_argument_bytes(kernel);
}

}  // namespace wavecc::machine
