// The 8-bit floating-point formats: the two that CUDA has too, and AMD's "fnuz" forms of them. Those have an exponent's
// bias that is larger by one, no infinity and no negative zero, whose bits are their one NaN.
#pragma once

#include "../cuda_fp8.h"
#include "hip_bf16.h"

typedef unsigned char __hip_fp8_storage_t;
typedef unsigned short __hip_fp8x2_storage_t;
typedef unsigned __hip_fp8x4_storage_t;

enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };

namespace __wavecc_narrow_float {

__WAVECC_SHARED bool has_four_exponent_bits(__hip_fp8_interpretation_t format) {
  return format == __HIP_E4M3 || format == __HIP_E4M3_FNUZ;
}

__WAVECC_SHARED float decode_fp8(__hip_fp8_storage_t bits, __hip_fp8_interpretation_t format) {
  const bool is_e4m3 = has_four_exponent_bits(format);
  if (format < __HIP_E4M3_FNUZ) return __half(__nv_cvt_fp8_to_halfraw(bits, is_e4m3 ? __NV_E4M3 : __NV_E5M2));
  if (bits == 0x80) return float_of(0x7fc00000);
  // Put into a float's fields, it is too small by the difference of the biases, denormal or not.
  const unsigned kept = is_e4m3 ? 3 : 2, bias = is_e4m3 ? 8 : 16, size = bits & 0x7f;
  const float value = size >> kept != 0 ? float_of((size << (23 - kept)) + ((127 - bias) << 23))
                                        : (float)size * float_of((128 - bias - kept) << 23);
  return bits & 0x80 ? -value : value;
}

}  // namespace __wavecc_narrow_float

__WAVECC_SHARED __hip_fp8_storage_t __hip_cvt_float_to_fp8(float value, __hip_saturation_t saturation,
                                                           __hip_fp8_interpretation_t format) {
  using namespace __wavecc_narrow_float;
  const bool is_e4m3 = has_four_exponent_bits(format), saturates = saturation == __HIP_SATFINITE;
  if (format < __HIP_E4M3_FNUZ)
    return __nv_cvt_float_to_fp8(value, saturates ? __NV_SATFINITE : __NV_NOSAT, is_e4m3 ? __NV_E4M3 : __NV_E5M2);
  const unsigned dropped = is_e4m3 ? 20 : 21, bias = is_e4m3 ? 8 : 16, size = bits_of(value) & 0x7fffffff;
  if (size >= 0x7f800000) return 0x80;
  // As in cuda_fp8.h, an addition rounds the denormals.
  const unsigned least_normal = (128 - bias) << 23, rounder = least_normal + (dropped << 23);
  const unsigned halfway = (1u << (dropped - 1)) - 1 + (size >> dropped & 1);
  const unsigned rounded = size < least_normal ? bits_of(float_of(size) + float_of(rounder)) - rounder
                                               : (size - ((127 - bias) << 23) + halfway) >> dropped;
  if (rounded == 0 || (rounded > 0x7f && !saturates)) return rounded == 0 ? 0 : 0x80;
  return (bits_of(value) >> 24 & 0x80) | (rounded > 0x7f ? 0x7f : rounded);
}

// clang-format off
__WAVECC_SHARED __hip_fp8_storage_t __hip_cvt_double_to_fp8(double value, __hip_saturation_t saturation, __hip_fp8_interpretation_t format) {
  return __hip_cvt_float_to_fp8(__wavecc_narrow_float::to_odd(value), saturation, format);
}
__WAVECC_SHARED __hip_fp8x2_storage_t __hip_cvt_float2_to_fp8x2(float2 pair, __hip_saturation_t saturation, __hip_fp8_interpretation_t format) {
  return __hip_cvt_float_to_fp8(pair.x, saturation, format) | __hip_cvt_float_to_fp8(pair.y, saturation, format) << 8;
}
__WAVECC_SHARED __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t bits, __hip_fp8_interpretation_t format) {
  return __half(__wavecc_narrow_float::decode_fp8(bits, format));
}

// The constructors saturate.
#define __WAVECC_FP8_TYPES(name, format)                                                                               \
  struct __hip_fp8_##name {                                                                                            \
    __hip_fp8_storage_t __x;                                                                                           \
    static constexpr __hip_saturation_t __default_saturation = __HIP_SATFINITE;                                        \
    static constexpr __hip_fp8_interpretation_t __default_interpret = format;                                          \
    __hip_fp8_##name() = default;                                                                                      \
    template <class T, class = decltype((double)T())>                                                                  \
    __WAVECC_SHARED __hip_fp8_##name(T value) : __x(__hip_cvt_double_to_fp8((double)value, __HIP_SATFINITE, format)) {} \
    __WAVECC_SHARED operator float() const { return __wavecc_narrow_float::decode_fp8(__x, format); }                  \
  };                                                                                                                   \
  struct __hip_fp8x2_##name {                                                                                          \
    __hip_fp8x2_storage_t __x;                                                                                         \
    __hip_fp8x2_##name() = default;                                                                                    \
    __WAVECC_SHARED __hip_fp8x2_##name(float2 pair) : __x(__hip_cvt_float2_to_fp8x2(pair, __HIP_SATFINITE, format)) {} \
    __WAVECC_SHARED __hip_fp8x2_##name(__half2 pair) : __hip_fp8x2_##name(__half22float2(pair)) {}                     \
    __WAVECC_SHARED __hip_fp8x2_##name(__hip_bfloat162 pair) : __hip_fp8x2_##name(__bfloat1622float2(pair)) {}         \
    __WAVECC_SHARED operator float2() const {                                                                          \
      return {__wavecc_narrow_float::decode_fp8(__x, format), __wavecc_narrow_float::decode_fp8(__x >> 8, format)};    \
    }                                                                                                                  \
  };                                                                                                                   \
  struct __hip_fp8x4_##name {                                                                                          \
    __hip_fp8x4_storage_t __x;                                                                                         \
    __hip_fp8x4_##name() = default;                                                                                    \
    __WAVECC_SHARED __hip_fp8x4_##name(float4 all)                                                                     \
        : __x(__hip_fp8x2_##name(float2{all.x, all.y}).__x | (unsigned)__hip_fp8x2_##name(float2{all.z, all.w}).__x << 16) {} \
    __WAVECC_SHARED __hip_fp8x4_##name(__hip_fp8x2_##name low, __hip_fp8x2_##name high) : __x(low.__x | (unsigned)high.__x << 16) {} \
    __WAVECC_SHARED operator float4() const {                                                                          \
      using __wavecc_narrow_float::decode_fp8;                                                                         \
      return {decode_fp8(__x, format), decode_fp8(__x >> 8, format), decode_fp8(__x >> 16, format), decode_fp8(__x >> 24, format)}; \
    }                                                                                                                  \
  };
__WAVECC_FP8_TYPES(e4m3, __HIP_E4M3)
__WAVECC_FP8_TYPES(e5m2, __HIP_E5M2)
__WAVECC_FP8_TYPES(e4m3_fnuz, __HIP_E4M3_FNUZ)
__WAVECC_FP8_TYPES(e5m2_fnuz, __HIP_E5M2_FNUZ)
#undef __WAVECC_FP8_TYPES
// clang-format on
