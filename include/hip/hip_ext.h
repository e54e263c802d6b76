/* AMD's launch that also records the events around a kernel. */
#pragma once

#include "hip_runtime.h"

/* The one flag lets a launch start early, which it need not. */
#define hipExtAnyOrderLaunch 0x01

/* clang-format off */
#define hipExtLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, start, stop, flags, ...) \
  do {                                                                                           \
    const hipStream_t __wavecc_stream = (stream);                                                \
    const hipEvent_t __wavecc_start = (start), __wavecc_stop = (stop);                           \
    if (__wavecc_start) (void)hipEventRecord(__wavecc_start, __wavecc_stream);                   \
    kernel<<<(grid), (block), (sharedBytes), __wavecc_stream>>>(__VA_ARGS__);                    \
    if (__wavecc_stop) (void)hipEventRecord(__wavecc_stop, __wavecc_stream);                     \
  } while (0)
/* clang-format on */
