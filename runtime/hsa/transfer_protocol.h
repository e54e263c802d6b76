// How the runtime calls its own two kernels, which copy and fill boxes. The emulator may do their work itself.
#pragma once

#include <cstdint>
#include <string_view>

namespace wavecc::hsa {

inline constexpr std::string_view kCopyKernel = "wavecc.copy";
inline constexpr std::string_view kFillKernel = "wavecc.fill";

constexpr bool is_transfer_kernel(std::string_view name) { return name == kCopyKernel || name == kFillKernel; }

// The grid's y and z count the rows and the slices.
struct TransferArguments {
  struct Place {
    uint64_t start = 0;
    uint64_t pitch = 0;
    uint64_t slice_pitch = 0;
  };

  Place destination;
  uint32_t width = 0;
  uint32_t pattern = 0;  // Of a fill.
  Place source;          // Of a copy.
  uint64_t padding = 0;
};

}  // namespace wavecc::hsa
