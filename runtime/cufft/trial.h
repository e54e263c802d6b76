// Tries a plan on data whose transform is known. VkFFT 1.2.26 writes wrong kernels for a few lengths that take several
// passes, such as a column of 803 doubles, and does so on NVIDIA's GPUs too.
#pragma once

#include "runtime/cufft/vkfft.h"

namespace wavecc::fft {

// It waits for the GPU.
bool gives_right_results(Vkfft& plan, const Problem& problem);

}  // namespace wavecc::fft
