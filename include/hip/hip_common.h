/* What every HIP header starts with. */
#pragma once

#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__) && !defined(__CUDACC__)
#define __HIP_PLATFORM_AMD__ 1
#endif

#include "../host_defines.h"
#include "hip_version.h"

/* Every target has all of these, and lacks launches from kernels. */
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define __WAVECC_HIP_HAS 1
#else
#define __WAVECC_HIP_HAS 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_DOUBLES__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_WARP_VOTE__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_WARP_BALLOT__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_3DGRID__ __WAVECC_HIP_HAS
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ 0
