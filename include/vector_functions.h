/* make_float4 and its like for the host. The device pass finds them in its library when they are first named. */
#pragma once
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)

#include "vector_types.h"

__WAVECC_VECTOR_MAKERS(char, signed char)
__WAVECC_VECTOR_MAKERS(uchar, unsigned char)
__WAVECC_VECTOR_MAKERS(short, short)
__WAVECC_VECTOR_MAKERS(ushort, unsigned short)
__WAVECC_VECTOR_MAKERS(int, int)
__WAVECC_VECTOR_MAKERS(uint, unsigned)
__WAVECC_VECTOR_MAKERS(float, float)
__WAVECC_WIDE_VECTOR_MAKERS(long, long)
__WAVECC_WIDE_VECTOR_MAKERS(ulong, unsigned long)
__WAVECC_WIDE_VECTOR_MAKERS(longlong, long long)
__WAVECC_WIDE_VECTOR_MAKERS(ulonglong, unsigned long long)
__WAVECC_WIDE_VECTOR_MAKERS(double, double)

#endif
