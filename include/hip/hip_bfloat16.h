// hip_bfloat16, the older of HIP's two types for the upper half of a float. It is computed with as a float.
#pragma once

#include <iosfwd>

#include "../wavecc/qualifiers.h"
#include "hip_bf16.h"

// clang-format off
struct hip_bfloat16 {
  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __WAVECC_SHARED explicit hip_bfloat16(float value) : data(__bfloat16_as_ushort(__float2bfloat16(value))) {}
  __WAVECC_SHARED explicit hip_bfloat16(float value, truncate_t) : data(__bfloat16_as_ushort(__float2bfloat16_rz(value))) {}
  __WAVECC_SHARED operator float() const { return __bfloat162float(__ushort_as_bfloat16(data)); }
  __WAVECC_SHARED hip_bfloat16& operator=(const float& value) { return *this = hip_bfloat16(value); }
  __WAVECC_SHARED static hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  __WAVECC_SHARED static hip_bfloat16 round_to_bfloat16(float value, truncate_t) { return hip_bfloat16(value, truncate); }

  unsigned short data;
};

#define __WAVECC_OPERATOR(symbol)                                                                                       \
  __WAVECC_SHARED hip_bfloat16 operator symbol(hip_bfloat16 left, hip_bfloat16 right) { return hip_bfloat16((float)left symbol (float)right); } \
  __WAVECC_SHARED hip_bfloat16& operator symbol##=(hip_bfloat16& left, hip_bfloat16 right) { return left = left symbol right; }
__WAVECC_OPERATOR(+) __WAVECC_OPERATOR(-) __WAVECC_OPERATOR(*) __WAVECC_OPERATOR(/)
#undef __WAVECC_OPERATOR
__WAVECC_SHARED hip_bfloat16 operator+(hip_bfloat16 value) { return value; }
__WAVECC_SHARED hip_bfloat16 operator-(hip_bfloat16 value) { return value.data ^= 0x8000, value; }
__WAVECC_SHARED hip_bfloat16& operator++(hip_bfloat16& value) { return value += hip_bfloat16(1.0f); }
__WAVECC_SHARED hip_bfloat16& operator--(hip_bfloat16& value) { return value -= hip_bfloat16(1.0f); }
// clang-format on
