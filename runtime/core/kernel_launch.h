// A launch under CUDA's rules.
#pragma once

#include <cstddef>

#include "runtime/core/program.h"
#include "runtime/hsa/launch.h"

namespace wavecc::core {

inline constexpr int kDefaultSharedBytes = 48 << 10;
inline constexpr int kMaxBlockDepth = 64;

struct LaunchShape {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  bool is_cooperative = false;
};

struct KernelLaunch {
  Function* function = nullptr;
  hsa::Launch launch = {};
  bool is_cooperative = false;
};

// Checks the shape and copies the arguments. They come one by one, or, in `extra`, packed as the driver API allows.
KernelLaunch make_launch(Context& context, Function& function, const LaunchShape& shape, void** arguments,
                         void** extra = nullptr);
// Throws unless all its blocks can run at once.
void make_cooperative(Context& context, KernelLaunch& kernel);

int dynamic_shared_limit(const Function& function, const hsa::Kernel& kernel);
int max_threads_per_multiprocessor(const isa::Target& target);
int active_blocks(Context& context, const Function& function, int block_threads, size_t shared_bytes);

}  // namespace wavecc::core
