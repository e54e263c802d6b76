/* NVTX's names for the runtime API's objects. Without a profiler they do nothing. */
#pragma once
#ifndef __WAVECC_BRIEF_HEADERS__

#include "../driver_types.h"
#include "nvToolsExt.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
__WAVECC_NVTX(void, nvtxNameCudaDeviceA, (int device, const char* name), )
__WAVECC_NVTX(void, nvtxNameCudaStreamA, (cudaStream_t stream, const char* name), )
__WAVECC_NVTX(void, nvtxNameCudaEventA, (cudaEvent_t event, const char* name), )
/* clang-format on */
#pragma GCC diagnostic pop

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
