// Compiles the source that VkFFT writes, with no file of wavecc's, so that a program needs no installation.
#pragma once

#include <string>

namespace wavecc::fft {

// A code object for the current device. It is empty if there were errors, which are printed. The kernel gets a new
// first parameter, a uint3 whose y and z are added to those of blockIdx.
std::string compile_kernel(std::string source);

}  // namespace wavecc::fft
