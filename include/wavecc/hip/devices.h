/* What HIP says of a device where CUDA says something else: the GPU's own warp, version and shared memory.
   Part of hip/hip_runtime_api.h. */
#pragma once

#include "../host_abi.h"
#include "host_abi.h"

typedef int hipDevice_t;

typedef struct {
  unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1;
  unsigned hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1, hasSharedInt64Atomics : 1;
  unsigned hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1, hasWarpShuffle : 1, hasFunnelShift : 1;
  unsigned hasThreadFenceSystem : 1, hasSyncThreadsExt : 1, hasSurfaceFuncs : 1, has3dGrid : 1;
  unsigned hasDynamicParallelism : 1;
} hipDeviceArch_t;

typedef struct hipDeviceProp_t {
#include "../device_properties.def"
  char gcnArchName[256];
  size_t maxSharedMemoryPerMultiProcessor;
  int clockInstructionRate;
  hipDeviceArch_t arch;
} hipDeviceProp_t;

#define __WAVECC_HIP_SHARED_BYTES 65536

/* A target's name is "gfx", its major version in decimal, and one hexadecimal digit each for the minor and stepping. */
static __inline__ int __wavecc_hip_major(const char* target) {
  return strlen(target) > 6 ? 10 * (target[3] - '0') + target[4] - '0' : target[3] - '0';
}
static __inline__ int __wavecc_hip_minor(const char* target) { return target[strlen(target) - 2] - '0'; }

/* The kernels of a CUDA file have warps of 32 threads, whichever API launches them. */
static __inline__ int __wavecc_hip_warp_size(const char* target) {
#ifdef __CUDACC__
  return (void)target, 32;
#else
  return __wavecc_hip_major(target) < 10 ? 64 : 32;
#endif
}

__WAVECC_HIP_CALL hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const hipDeviceArch_t features = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0};
  struct cudaDeviceProp common;
  const hipError_t error = cudaGetDeviceProperties_v2(properties ? &common : NULL, device);
  if (error != hipSuccess) return error;
  const char* target = __wavecc_device_target(device);
  memset(properties, 0, sizeof *properties);
  memcpy(properties, &common, sizeof common);
  strncpy(properties->gcnArchName, target, sizeof properties->gcnArchName - 1);
  properties->major = __wavecc_hip_major(target);
  properties->minor = __wavecc_hip_minor(target);
  properties->warpSize = __wavecc_hip_warp_size(target);
  properties->sharedMemPerBlock = properties->sharedMemPerBlockOptin = __WAVECC_HIP_SHARED_BYTES;
  properties->sharedMemPerMultiprocessor = properties->maxSharedMemoryPerMultiProcessor = __WAVECC_HIP_SHARED_BYTES;
  properties->clockInstructionRate = common.clockRate;
  properties->arch = features;
  __wavecc_allow_hip_limits();
  return hipSuccess;
}

__WAVECC_HIP_CALL hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  const hipError_t error = cudaDeviceGetAttribute(value, attribute, device);
  if (error != hipSuccess) return error;
  const char* target = __wavecc_device_target(device);
  if (attribute == cudaDevAttrWarpSize) *value = __wavecc_hip_warp_size(target);
  if (attribute == cudaDevAttrComputeCapabilityMajor) *value = __wavecc_hip_major(target);
  if (attribute == cudaDevAttrComputeCapabilityMinor) *value = __wavecc_hip_minor(target);
  if (attribute == cudaDevAttrMaxSharedMemoryPerBlock || attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin ||
      attribute == cudaDevAttrMaxSharedMemoryPerMultiprocessor)
    *value = __WAVECC_HIP_SHARED_BYTES;
  __wavecc_allow_hip_limits();
  return hipSuccess;
}

/* CUDA's runtime gives every GPU one version, so that is left out of the comparison. */
__WAVECC_HIP_CALL hipChooseDevice(int* device, const hipDeviceProp_t* wanted) {
  struct cudaDeviceProp common;
  if (!wanted) return hipErrorInvalidValue;
  memcpy(&common, wanted, sizeof common);
  common.major = common.minor = 0;
  return __wavecc_cudaChooseDevice(device, &common);
}

__WAVECC_HIP_CALL hipRuntimeGetVersion(int* version) {
  const hipError_t error = cudaRuntimeGetVersion(version);
  if (error == hipSuccess) *version = HIP_VERSION;
  return error;
}
__WAVECC_HIP_CALL hipDriverGetVersion(int* version) { return hipRuntimeGetVersion(version); }

__WAVECC_HIP_CALL hipInit(unsigned flags) {
  int count;
  return flags == 0 ? cudaGetDeviceCount(&count) : hipErrorInvalidValue;
}

__WAVECC_HIP_CALL hipDeviceGet(hipDevice_t* device, int ordinal) {
  int lanes;
  const hipError_t error = cudaDeviceGetAttribute(device ? &lanes : NULL, cudaDevAttrWarpSize, ordinal);
  if (error == hipSuccess) *device = ordinal;
  return error;
}

__WAVECC_HIP_CALL hipDeviceGetName(char* name, int length, hipDevice_t device) {
  hipDeviceProp_t properties;
  const hipError_t error = hipGetDeviceProperties(name && length > 0 ? &properties : NULL, device);
  if (error != hipSuccess) return error;
  name[0] = '\0';
  strncat(name, properties.name, (size_t)length - 1);
  return hipSuccess;
}

__WAVECC_HIP_CALL hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  hipDeviceProp_t properties;
  const hipError_t error = hipGetDeviceProperties(bytes ? &properties : NULL, device);
  if (error == hipSuccess) *bytes = properties.totalGlobalMem;
  return error;
}

__WAVECC_HIP_CALL hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device) {
  const hipError_t error = hipDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device);
  return error != hipSuccess ? error : hipDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device);
}
