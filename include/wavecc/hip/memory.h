/* HIP's calls on memory that have no twin in CUDA's runtime API. Part of hip/hip_runtime_api.h. */
#pragma once

#include "driver_calls.h"

#define HIP_SYMBOL(symbol) symbol

/* The host's memory is always coherent here, and has no choice of node. */
#define hipHostMallocDefault 0x0
#define hipHostMallocPortable 0x1
#define hipHostMallocMapped 0x2
#define hipHostMallocWriteCombined 0x4
#define hipHostMallocNumaUser 0x20000000
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipDeviceMallocDefault 0x0

__WAVECC_HIP_CALL hipHostMalloc(void** pointer, size_t size, unsigned flags __WAVECC_HIP_DEFAULT(0)) {
  return cudaHostAlloc(pointer, size,
                       flags & ~(hipHostMallocNumaUser | hipHostMallocCoherent | hipHostMallocNonCoherent));
}
__WAVECC_HIP_CALL hipHostAlloc(void** pointer, size_t size, unsigned flags __WAVECC_HIP_DEFAULT(0)) {
  return hipHostMalloc(pointer, size, flags);
}
#ifdef __cplusplus
template <class T>
__WAVECC_HIP_CALL hipHostMalloc(T** pointer, size_t size, unsigned flags = 0) {
  return hipHostMalloc((void**)pointer, size, flags);
}
template <class T>
__WAVECC_HIP_CALL hipHostAlloc(T** pointer, size_t size, unsigned flags = 0) {
  return hipHostMalloc((void**)pointer, size, flags);
}
#endif

__WAVECC_HIP_CALL hipMemcpyWithStream(void* dst, const void* src, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  const hipError_t error = cudaMemcpyAsync(dst, src, size, kind, stream);
  return error != hipSuccess ? error : cudaStreamSynchronize(stream);
}

/* clang-format off */
#define __WAVECC_HIP_COPIES(name, kind)                                                                                 \
  __WAVECC_HIP_CALL hipMemcpy##name(void* dst, const void* src, size_t size) { return cudaMemcpy(dst, src, size, kind); } \
  __WAVECC_HIP_CALL hipMemcpy##name##Async(void* dst, const void* src, size_t size, hipStream_t stream) {               \
    return cudaMemcpyAsync(dst, src, size, kind, stream);                                                               \
  }
__WAVECC_HIP_COPIES(HtoD, cudaMemcpyHostToDevice)
__WAVECC_HIP_COPIES(DtoH, cudaMemcpyDeviceToHost)
__WAVECC_HIP_COPIES(DtoD, cudaMemcpyDeviceToDevice)
#undef __WAVECC_HIP_COPIES

__WAVECC_HIP_CALL hipMemsetD8(hipDeviceptr_t pointer, unsigned char value, size_t count) { return cudaMemset(pointer, value, count); }
__WAVECC_HIP_CALL hipMemsetD8Async(hipDeviceptr_t pointer, unsigned char value, size_t count, hipStream_t stream __WAVECC_HIP_DEFAULT(0)) {
  return cudaMemsetAsync(pointer, value, count, stream);
}
#define __WAVECC_HIP_FILLS(bits, T)                                                                                     \
  __WAVECC_HIP_CALL hipMemsetD##bits(hipDeviceptr_t pointer, T value, size_t count) {                                   \
    __WAVECC_HIP_DRIVER(__wavecc_cuMemsetD##bits(pointer, value, count));                                               \
  }                                                                                                                     \
  __WAVECC_HIP_CALL hipMemsetD##bits##Async(hipDeviceptr_t pointer, T value, size_t count, hipStream_t stream __WAVECC_HIP_DEFAULT(0)) { \
    __WAVECC_HIP_DRIVER(__wavecc_cuMemsetD##bits##Async(pointer, value, count, stream));                                \
  }
__WAVECC_HIP_FILLS(16, unsigned short)
__WAVECC_HIP_FILLS(32, int)
#undef __WAVECC_HIP_FILLS
/* clang-format on */

__WAVECC_HIP_CALL hipMemGetAddressRange(hipDeviceptr_t* base, size_t* size, hipDeviceptr_t pointer) {
  __WAVECC_HIP_DRIVER(__wavecc_cuMemGetAddressRange(base, size, pointer));
}
