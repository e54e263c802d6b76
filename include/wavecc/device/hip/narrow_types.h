// provides: __bf16 __fp16
// The 16-bit floating types that clang has built in. The host's compiler reads this file too.
#include "../../qualifiers.h"

#if defined(__HIP_DEVICE_COMPILE__) || (defined(__FLT16_MAX__) && defined(__x86_64__) && !defined(__clang__))
typedef _Float16 __fp16;
#endif

// It is computed with as a float.
struct __wavecc_bfloat {
  __wavecc_bfloat() = default;
  __WAVECC_SHARED __wavecc_bfloat(float value) {
    unsigned bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    __bits = value != value ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  __WAVECC_SHARED operator float() const {
    const unsigned bits = (unsigned)__bits << 16;
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
  }

  unsigned short __bits;
};
#if defined(__HIP_DEVICE_COMPILE__) || (__GNUC__ < 13 && !defined(__clang__))
typedef __wavecc_bfloat __bf16;
#endif
