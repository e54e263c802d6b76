// __nv_bfloat16 and __nv_bfloat162: the upper half of a float, on the host and on the device.
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

namespace __wavecc_narrow_float {

struct Brain : ThroughFloat<Brain> {
  enum { kInfinity = 0x7f80, kOne = 0x3f80 };
  __WAVECC_SHARED static unsigned short encode(float value) {
    const unsigned bits = bits_of(value), rounded = bits + 0x7fff + (bits >> 16 & 1);
    return (value != value ? 0x7fff0000 : rounded) >> 16;
  }
  __WAVECC_SHARED static float decode(unsigned short bits) { return float_of((unsigned)bits << 16); }
};

}  // namespace __wavecc_narrow_float

#define __WAVECC_FORMAT __wavecc_narrow_float::Brain
#define __WAVECC_ONE __nv_bfloat16
#define __WAVECC_TWO __nv_bfloat162
#define __WAVECC_RAW_ONE __nv_bfloat16_raw
#define __WAVECC_RAW_TWO __nv_bfloat162_raw
#define __WAVECC_NAMED(before, after) before##bfloat16##after
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __WAVECC_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __WAVECC_NO_PAIR_OPERATORS
#endif
#include "wavecc/narrow_family.h"

__WAVECC_SHARED __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 value) { return __nv_bfloat162(value, value); }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
