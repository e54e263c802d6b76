/* HIP's runtime API, for C and C++. It is a face over CUDA's, so the two share memory, streams and errors: most of its
   names are CUDA's under another spelling, and the rest are a few lines each. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) && !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#error "compile with -fgpu-default-stream=per-thread in place of defining HIP_API_PER_THREAD_DEFAULT_STREAM"
#endif

#include <stdint.h>
#include <string.h>

#include "../cuda_profiler_api.h"
#include "../cuda_runtime.h"
#include "../wavecc/hip/runtime_names.h"
#include "hip_common.h"

#ifndef __WAVECC_BRIEF_HEADERS__

#define __WAVECC_HIP_CALL static __inline__ hipError_t
#ifdef __cplusplus
#define __WAVECC_HIP_DEFAULT(value) = value
#else
#define __WAVECC_HIP_DEFAULT(value)
#endif

#include "../wavecc/hip/devices.h"
#include "../wavecc/hip/errors.h"
#include "../wavecc/hip/memory.h"
#include "../wavecc/hip/modules.h"

#undef __WAVECC_HIP_DEFAULT
#undef __WAVECC_HIP_CALL

#endif
#endif
