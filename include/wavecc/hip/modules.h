/* Loading code objects and launching their kernels. Part of hip/hip_runtime_api.h. */
#pragma once

#include "driver_calls.h"
#include "host_abi.h"

#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void*)0x01)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void*)0x02)
#define HIP_LAUNCH_PARAM_END ((void*)0x03)

typedef enum hipFunction_attribute {
  HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
  HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_NUM_REGS,
  HIP_FUNC_ATTRIBUTE_PTX_VERSION,
  HIP_FUNC_ATTRIBUTE_BINARY_VERSION,
  HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA,
  HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT
} hipFunction_attribute;

typedef enum hipJitOption { hipJitOptionMaxRegisters } hipJitOption;

__WAVECC_HIP_CALL hipCtxCreate(hipCtx_t* context, unsigned flags, int device) {
  const hipError_t error = __wavecc_cuInit(0);
  return error != hipSuccess ? error : __wavecc_cuCtxCreate(context, flags, device);
}
__WAVECC_HIP_CALL hipCtxDestroy(hipCtx_t context) { return __wavecc_cuCtxDestroy(context); }
__WAVECC_HIP_CALL hipCtxSetCurrent(hipCtx_t context) { return __wavecc_cuCtxSetCurrent(context); }
__WAVECC_HIP_CALL hipCtxGetCurrent(hipCtx_t* context) { __WAVECC_HIP_DRIVER(__wavecc_cuCtxGetCurrent(context)); }

__WAVECC_HIP_CALL hipModuleLoad(hipModule_t* module, const char* path) {
  __wavecc_allow_hip_limits();
  __WAVECC_HIP_DRIVER(__wavecc_cuModuleLoad(module, path));
}
__WAVECC_HIP_CALL hipModuleLoadData(hipModule_t* module, const void* image) {
  __wavecc_allow_hip_limits();
  __WAVECC_HIP_DRIVER(__wavecc_cuModuleLoadData(module, image));
}
/* HIP ignores the options on AMD's GPUs, as the image is compiled already. */
__WAVECC_HIP_CALL hipModuleLoadDataEx(hipModule_t* module, const void* image, unsigned count, hipJitOption* options,
                                      void** values) {
  return (void)count, (void)options, (void)values, hipModuleLoadData(module, image);
}
__WAVECC_HIP_CALL hipModuleUnload(hipModule_t module) { __WAVECC_HIP_DRIVER(__wavecc_cuModuleUnload(module)); }
__WAVECC_HIP_CALL hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  __WAVECC_HIP_DRIVER(__wavecc_cuModuleGetFunction(function, module, name));
}
__WAVECC_HIP_CALL hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* size, hipModule_t module, const char* name) {
  __WAVECC_HIP_DRIVER(__wavecc_cuModuleGetGlobal(pointer, size, module, name));
}
__WAVECC_HIP_CALL hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  __WAVECC_HIP_DRIVER(__wavecc_cuFuncGetAttribute(value, attribute, function));
}
__WAVECC_HIP_CALL hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function, int blockSize,
                                                                     size_t sharedBytes) {
  __WAVECC_HIP_DRIVER(__wavecc_cuOccupancy(blocks, function, blockSize, sharedBytes));
}
__WAVECC_HIP_CALL hipModuleOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, hipFunction_t function,
                                                          size_t sharedBytes, int blockSizeLimit) {
  __WAVECC_HIP_DRIVER(__wavecc_cuBestBlockSize(gridSize, blockSize, function, NULL, sharedBytes, blockSizeLimit));
}

/* The driver's list of extras has the same keys, but ends with a null pointer. */
__WAVECC_HIP_CALL hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                        hipStream_t stream, void** arguments, void** extra) {
  enum { kMaxExtras = 4 };
  void* ended[kMaxExtras + 1] = {NULL};
  for (int index = 0; extra && extra[index] != HIP_LAUNCH_PARAM_END; index += 2) {
    if (index == kMaxExtras || !extra[index]) return hipErrorInvalidValue;
    ended[index] = extra[index];
    ended[index + 1] = extra[index + 1];
  }
  __WAVECC_HIP_DRIVER(__wavecc_cuLaunchKernel(function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes,
                                              stream, arguments, extra ? ended : NULL));
}

__WAVECC_HIP_CALL hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned gridX, unsigned gridY,
                                                   unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
                                                   unsigned sharedBytes, hipStream_t stream, void** arguments) {
  __WAVECC_HIP_DRIVER(__wavecc_cuLaunchCooperativeKernel(function, gridX, gridY, gridZ, blockX, blockY, blockZ,
                                                         sharedBytes, stream, arguments));
}

/* HIP has kept the form that CUDA dropped in its release 12. */
#ifndef __cplusplus
#undef hipGraphInstantiate
#define hipGraphInstantiate(exec, graph, errorNode, log, logSize) cudaGraphInstantiate(exec, graph, 0)
#endif
