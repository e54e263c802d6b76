// The two 8-bit floating-point formats, E4M3 and E5M2. They are for storage, so they have conversions and no
// arithmetic.
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// E4M3 has no infinity, so what overflows it is a NaN.
__WAVECC_SHARED __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value, __nv_saturation_t saturation,
                                                         __nv_fp8_interpretation_t format) {
  using namespace __wavecc_narrow_float;
  const bool is_e4m3 = format == __NV_E4M3;
  const unsigned dropped = is_e4m3 ? 20 : 21, bias = is_e4m3 ? 7 : 15, largest = is_e4m3 ? 0x7e : 0x7b;
  const unsigned sign = bits_of(value) >> 24 & 0x80, size = bits_of(value) & 0x7fffffff;
  if (size > 0x7f800000) return 0x7f;
  // Beside this number, a float's last place is worth a denormal's, so the addition does the rounding.
  const unsigned least_normal = (128 - bias) << 23, rounder = least_normal + (dropped << 23);
  const unsigned rounded =
      size < least_normal
          ? bits_of(float_of(size) + float_of(rounder)) - rounder
          : (size - ((127 - bias) << 23) + (1u << (dropped - 1)) - 1 + (size >> dropped & 1)) >> dropped;
  if (rounded <= largest) return sign | rounded;
  return saturation == __NV_SATFINITE ? sign | largest : is_e4m3 ? sign | 0x7f : sign | 0x7c;
}

__WAVECC_SHARED __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t format) {
  const unsigned size = bits & 0x7f;
  if (size > (format == __NV_E4M3 ? 0x7e : 0x7c)) return {0x7fff};
  if (format == __NV_E5M2) return {(unsigned short)(bits << 8)};
  return __half((float)__ushort_as_half((bits & 0x80) << 8 | size << 7) * 256.0f);
}

// clang-format off
#define __WAVECC_TO_FP8(name, Two, widened)                                                                            \
  __WAVECC_SHARED __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Two pair, __nv_saturation_t saturation,             \
                                                                   __nv_fp8_interpretation_t format) {                 \
    return __nv_cvt_float_to_fp8(widened(pair.x), saturation, format) |                                                \
           __nv_cvt_float_to_fp8(widened(pair.y), saturation, format) << 8;                                            \
  }
__WAVECC_TO_FP8(float, float2, (float))
__WAVECC_TO_FP8(double, double2, __wavecc_narrow_float::to_odd)
__WAVECC_TO_FP8(halfraw, __half2_raw, __ushort_as_half)
__WAVECC_TO_FP8(bfloat16raw, __nv_bfloat162_raw, __ushort_as_bfloat16)
#undef __WAVECC_TO_FP8
// clang-format on

__WAVECC_SHARED __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value, __nv_saturation_t saturation,
                                                          __nv_fp8_interpretation_t format) {
  return __nv_cvt_float_to_fp8(__wavecc_narrow_float::to_odd(value), saturation, format);
}
__WAVECC_SHARED __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw value, __nv_saturation_t saturation,
                                                           __nv_fp8_interpretation_t format) {
  return __nv_cvt_float_to_fp8(__half(value), saturation, format);
}
__WAVECC_SHARED __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw value, __nv_saturation_t saturation,
                                                               __nv_fp8_interpretation_t format) {
  return __nv_cvt_float_to_fp8(__nv_bfloat16(value), saturation, format);
}
__WAVECC_SHARED __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(bits, format).x, __nv_cvt_fp8_to_halfraw(bits >> 8, format).x};
}

// The constructors saturate. These are macros, and not templates, because kernels' names hold the types' own.
// clang-format off
#define __WAVECC_FP8_FROM(Type, T)                                                                                     \
  __WAVECC_SHARED explicit Type(T value) : Type(__wavecc_narrow_float::to_odd(value)) {}
#define __WAVECC_FP8_TO(T)                                                                                             \
  __WAVECC_SHARED explicit operator T() const {                                                                        \
    return __wavecc_narrow_float::to_integer<T>((float)*this, __wavecc_narrow_float::kTowardsZero);                    \
  }
#define __WAVECC_FP8_TYPES(One, Two, Four, format)                                                                     \
  struct One {                                                                                                         \
    __nv_fp8_storage_t __x;                                                                                            \
    One() = default;                                                                                                   \
    __WAVECC_SHARED explicit One(float value) : __x(__nv_cvt_float_to_fp8(value, __NV_SATFINITE, format)) {}           \
    __WAVECC_SHARED explicit One(__half value) : One((float)value) {}                                                  \
    __WAVECC_SHARED explicit One(__nv_bfloat16 value) : One((float)value) {}                                           \
    __WAVECC_FP8_FROM(One, double) __WAVECC_FP8_FROM(One, short) __WAVECC_FP8_FROM(One, unsigned short)                \
    __WAVECC_FP8_FROM(One, int) __WAVECC_FP8_FROM(One, unsigned) __WAVECC_FP8_FROM(One, long)                          \
    __WAVECC_FP8_FROM(One, unsigned long) __WAVECC_FP8_FROM(One, long long) __WAVECC_FP8_FROM(One, unsigned long long) \
    __WAVECC_SHARED explicit operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, format); }                  \
    __WAVECC_SHARED explicit operator float() const { return __half(__nv_cvt_fp8_to_halfraw(__x, format)); }           \
    __WAVECC_SHARED explicit operator __nv_bfloat16() const { return (float)*this; }                                   \
    __WAVECC_SHARED explicit operator double() const { return (float)*this; }                                          \
    __WAVECC_SHARED explicit operator bool() const { return (__x & 0x7f) != 0; }                                       \
    __WAVECC_FP8_TO(char) __WAVECC_FP8_TO(signed char) __WAVECC_FP8_TO(unsigned char) __WAVECC_FP8_TO(short)           \
    __WAVECC_FP8_TO(unsigned short) __WAVECC_FP8_TO(int) __WAVECC_FP8_TO(unsigned) __WAVECC_FP8_TO(long)               \
    __WAVECC_FP8_TO(unsigned long) __WAVECC_FP8_TO(long long) __WAVECC_FP8_TO(unsigned long long)                      \
  };                                                                                                                   \
  struct Two {                                                                                                         \
    __nv_fp8x2_storage_t __x;                                                                                          \
    Two() = default;                                                                                                   \
    __WAVECC_SHARED explicit Two(float2 pair) : __x(One(pair.x).__x | One(pair.y).__x << 8) {}                         \
    __WAVECC_SHARED explicit Two(double2 pair) : __x(One(pair.x).__x | One(pair.y).__x << 8) {}                        \
    __WAVECC_SHARED explicit Two(__half2 pair) : Two(__half22float2(pair)) {}                                          \
    __WAVECC_SHARED explicit Two(__nv_bfloat162 pair) : Two(__bfloat1622float2(pair)) {}                               \
    __WAVECC_SHARED explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); }              \
    __WAVECC_SHARED explicit operator float2() const { return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, format)); } \
  };                                                                                                                   \
  struct Four {                                                                                                        \
    __nv_fp8x4_storage_t __x;                                                                                          \
    Four() = default;                                                                                                  \
    __WAVECC_SHARED explicit Four(float4 all) : __x(Two(float2{all.x, all.y}).__x | (unsigned)Two(float2{all.z, all.w}).__x << 16) {}    \
    __WAVECC_SHARED explicit Four(double4 all) : __x(Two(double2{all.x, all.y}).__x | (unsigned)Two(double2{all.z, all.w}).__x << 16) {} \
    __WAVECC_SHARED explicit Four(__half2 low, __half2 high) : __x(Two(low).__x | (unsigned)Two(high).__x << 16) {}    \
    __WAVECC_SHARED explicit Four(__nv_bfloat162 low, __nv_bfloat162 high) : __x(Two(low).__x | (unsigned)Two(high).__x << 16) {}        \
    __WAVECC_SHARED explicit operator float4() const {                                                                 \
      const __half2 low = __nv_cvt_fp8x2_to_halfraw2(__x, format), high = __nv_cvt_fp8x2_to_halfraw2(__x >> 16, format); \
      return {(float)low.x, (float)low.y, (float)high.x, (float)high.y};                                               \
    }                                                                                                                  \
  };
__WAVECC_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__WAVECC_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)
#undef __WAVECC_FP8_TYPES
#undef __WAVECC_FP8_TO
#undef __WAVECC_FP8_FROM
// clang-format on
