// HIP lets a block have all of the LDS without asking, where CUDA stops at 48 KiB.
#pragma once

#include <atomic>

namespace wavecc::core {

inline constexpr int kHipSharedBytes = 64 << 10;

// Set once the process has any HIP code. Its CUDA kernels then get more than they could count on, which harms none.
inline std::atomic<bool> has_hip_limits = false;

inline void allow_hip_limits() { has_hip_limits = true; }

}  // namespace wavecc::core
