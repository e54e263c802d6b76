// provides: __viaddmax_s16x2 __viaddmax_s16x2_relu __viaddmax_s32 __viaddmax_s32_relu __viaddmax_u16x2 __viaddmax_u32
// provides: __viaddmin_s16x2 __viaddmin_s16x2_relu __viaddmin_s32 __viaddmin_s32_relu __viaddmin_u16x2 __viaddmin_u32
// provides: __vibmax_s16x2 __vibmax_s32 __vibmax_u16x2 __vibmax_u32 __vibmin_s16x2 __vibmin_s32 __vibmin_u16x2
// provides: __vibmin_u32 __vimax3_s16x2 __vimax3_s16x2_relu __vimax3_s32 __vimax3_s32_relu __vimax3_u16x2 __vimax3_u32
// provides: __vimax_s16x2_relu __vimax_s32_relu __vimin3_s16x2 __vimin3_s16x2_relu __vimin3_s32 __vimin3_s32_relu
// provides: __vimin3_u16x2 __vimin3_u32 __vimin_s16x2_relu __vimin_s32_relu
// The DPX functions: minima and maxima of three values, after an addition, or with a floor at zero.
// clang-format off
#define __WAVECC_DPX(name, kind, T, extreme, add)                                                                     \
  __device__ inline T __vi##name##3_##kind(T a, T b, T c) { return extreme(extreme(a, b), c); }                       \
  __device__ inline T __viadd##name##_##kind(T a, T b, T c) { return extreme((T)add(a, b), c); }
#define __WAVECC_DPX_FLOORED(name, kind, T, extreme, larger)                                                          \
  __device__ inline T __vi##name##_##kind##_relu(T a, T b) { return larger(extreme(a, b), 0); }                       \
  __device__ inline T __vi##name##3_##kind##_relu(T a, T b, T c) { return larger(__vi##name##3_##kind(a, b, c), 0); } \
  __device__ inline T __viadd##name##_##kind##_relu(T a, T b, T c) { return larger(__viadd##name##_##kind(a, b, c), 0); }

// These also tell whether the first operand won or tied.
#define __WAVECC_DPX_TELLING(name, sign, T)                                                                           \
  __device__ inline T __vib##name##_##sign##32(T a, T b, bool* first) { return *first = name(a, b) == a, name(a, b); } \
  __device__ inline unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b, bool* high, bool* low) {              \
    const unsigned result = __v##name##sign##2(a, b);                                                                 \
    *high = (result ^ a) >> 16 == 0, *low = (result ^ a) << 16 == 0;                                                  \
    return result;                                                                                                    \
  }

#define __WAVECC_WRAPPING_SUM(a, b) ((unsigned)a + b)
#define __WAVECC_DPX_FAMILY(name)                                                                                     \
  __WAVECC_DPX(name, s32, int, name, __WAVECC_WRAPPING_SUM) __WAVECC_DPX(name, u32, unsigned, name, __WAVECC_WRAPPING_SUM) \
  __WAVECC_DPX(name, s16x2, unsigned, __v##name##s2, __vadd2) __WAVECC_DPX(name, u16x2, unsigned, __v##name##u2, __vadd2) \
  __WAVECC_DPX_FLOORED(name, s32, int, name, max) __WAVECC_DPX_FLOORED(name, s16x2, unsigned, __v##name##s2, __vmaxs2) \
  __WAVECC_DPX_TELLING(name, s, int) __WAVECC_DPX_TELLING(name, u, unsigned)
__WAVECC_DPX_FAMILY(min)
__WAVECC_DPX_FAMILY(max)
// clang-format on
