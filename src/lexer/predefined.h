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

// Those of the above, __CUDA_ARCH__, and the host compiler's or else gcc's for 64-bit Linux, as lines of NAME VALUE.
std::string predefined_macros(const PreprocessorOptions& options);

// The value of __has_builtin(operand) and its like where there is no host compiler to ask.
int64_t own_answer(std::string_view question, std::string_view operand);

// The #define and #undef lines that -D and -U stand for.
std::string directives_for(std::span<const MacroOption> macros);

}  // namespace wavecc
