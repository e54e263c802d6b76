// The macros that exist before the first line of a source file.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lexer/preprocessor.h"

namespace wavecc {

// The CUDA release whose language and API we follow.
inline constexpr std::string_view kCudaRelease = "12.4";
inline constexpr std::string_view kCudaVersion = "12.4.0";
// As __CUDA_ARCH__ and the runtime report it.
inline constexpr int kComputeCapability = 80;

// What nvcc defines for both the host and the device, as NAME=VALUE.
std::span<const std::string_view> cuda_compiler_macros();

// Those of the above, gcc's for 64-bit Linux, and __CUDA_ARCH__, as lines of NAME VALUE.
std::string predefined_macros(int standard);

// The #define and #undef lines that -D and -U stand for.
std::string directives_for(std::span<const MacroOption> macros);

}  // namespace wavecc
