/* The calls of CUDA's driver API that HIP's stand on, under names and types of our own: cuda.h would bring macros, such
   as CUDA_VERSION, by which programs tell CUDA from HIP. Its results have the numbers of the runtime's errors. */
#pragma once

#include "../installation.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __WAVECC_IN_STREAM(symbol) __asm__(symbol "_ptsz")
#define __WAVECC_IN_NULL_STREAM(symbol) __asm__(symbol "_ptds")
#else
#define __WAVECC_IN_STREAM(symbol) __asm__(symbol)
#define __WAVECC_IN_NULL_STREAM(symbol) __asm__(symbol)
#endif

typedef void* hipDeviceptr_t;
typedef struct CUctx_st* hipCtx_t;
typedef struct CUmod_st* hipModule_t;
typedef struct CUfunc_st* hipFunction_t;

/* clang-format off */
hipError_t __wavecc_cuCtxGetCurrent(hipCtx_t*) __asm__("cuCtxGetCurrent");
hipError_t __wavecc_cuCtxSetCurrent(hipCtx_t) __asm__("cuCtxSetCurrent");
hipError_t __wavecc_cuCtxCreate(hipCtx_t*, unsigned, int) __asm__("cuCtxCreate_v2");
hipError_t __wavecc_cuCtxDestroy(hipCtx_t) __asm__("cuCtxDestroy_v2");
hipError_t __wavecc_cuInit(unsigned) __asm__("cuInit");
hipError_t __wavecc_cuModuleLoad(hipModule_t*, const char*) __asm__("cuModuleLoad");
hipError_t __wavecc_cuModuleLoadData(hipModule_t*, const void*) __asm__("cuModuleLoadData");
hipError_t __wavecc_cuModuleUnload(hipModule_t) __asm__("cuModuleUnload");
hipError_t __wavecc_cuModuleGetFunction(hipFunction_t*, hipModule_t, const char*) __asm__("cuModuleGetFunction");
hipError_t __wavecc_cuModuleGetGlobal(hipDeviceptr_t*, size_t*, hipModule_t, const char*) __asm__("cuModuleGetGlobal_v2");
hipError_t __wavecc_cuFuncGetAttribute(int*, int, hipFunction_t) __asm__("cuFuncGetAttribute");
hipError_t __wavecc_cuMemGetAddressRange(hipDeviceptr_t*, size_t*, hipDeviceptr_t) __asm__("cuMemGetAddressRange_v2");
hipError_t __wavecc_cuOccupancy(int*, hipFunction_t, int, size_t) __asm__("cuOccupancyMaxActiveBlocksPerMultiprocessor");
hipError_t __wavecc_cuBestBlockSize(int*, int*, hipFunction_t, void*, size_t, int) __asm__("cuOccupancyMaxPotentialBlockSize");
hipError_t __wavecc_cuLaunchKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                                   hipStream_t, void**, void**) __WAVECC_IN_STREAM("cuLaunchKernel");
hipError_t __wavecc_cuLaunchCooperativeKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                                              hipStream_t, void**) __WAVECC_IN_STREAM("cuLaunchCooperativeKernel");
hipError_t __wavecc_cuMemsetD16(hipDeviceptr_t, unsigned short, size_t) __WAVECC_IN_NULL_STREAM("cuMemsetD16_v2");
hipError_t __wavecc_cuMemsetD32(hipDeviceptr_t, unsigned, size_t) __WAVECC_IN_NULL_STREAM("cuMemsetD32_v2");
hipError_t __wavecc_cuMemsetD16Async(hipDeviceptr_t, unsigned short, size_t, hipStream_t) __WAVECC_IN_STREAM("cuMemsetD16Async");
hipError_t __wavecc_cuMemsetD32Async(hipDeviceptr_t, unsigned, size_t, hipStream_t) __WAVECC_IN_STREAM("cuMemsetD32Async");
/* clang-format on */
#undef __WAVECC_IN_NULL_STREAM
#undef __WAVECC_IN_STREAM

/* Unlike the driver's, HIP's calls need no context to have been made. */
static __inline__ hipError_t __wavecc_hip_enter(void) {
  hipCtx_t context = NULL;
  return __wavecc_cuCtxGetCurrent(&context) == hipSuccess && context ? hipSuccess : cudaFree(NULL);
}
#define __WAVECC_HIP_DRIVER(call)                  \
  const hipError_t entered = __wavecc_hip_enter(); \
  return entered != hipSuccess ? entered : call
