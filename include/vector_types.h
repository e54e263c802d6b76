/* CUDA's vector types and dim3 for the host. The device pass finds them in its library when they are first named. */
#pragma once
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)

#include "wavecc/vector_family.h"

__WAVECC_VECTOR_TYPES(char, signed char)
__WAVECC_VECTOR_TYPES(uchar, unsigned char)
__WAVECC_VECTOR_TYPES(short, short)
__WAVECC_VECTOR_TYPES(ushort, unsigned short)
__WAVECC_VECTOR_TYPES(int, int)
__WAVECC_VECTOR_TYPES(uint, unsigned)
__WAVECC_VECTOR_TYPES(float, float)
__WAVECC_WIDE_VECTOR_TYPES(long, long)
__WAVECC_WIDE_VECTOR_TYPES(ulong, unsigned long)
__WAVECC_WIDE_VECTOR_TYPES(longlong, long long)
__WAVECC_WIDE_VECTOR_TYPES(ulonglong, unsigned long long)
__WAVECC_WIDE_VECTOR_TYPES(double, double)

#ifdef __cplusplus
#include "wavecc/device/dim3.h"
#else
typedef struct dim3 {
  unsigned x, y, z;
} dim3;
#endif

#endif
