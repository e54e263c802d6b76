// provides: __builtin_amdgcn_mfma_f32_16x16x16bf16_1k __builtin_amdgcn_mfma_f32_16x16x16f16
// provides: __builtin_amdgcn_mfma_f32_16x16x4f32 __builtin_amdgcn_mfma_f32_32x32x2f32
// provides: __builtin_amdgcn_mfma_f32_32x32x8bf16_1k __builtin_amdgcn_mfma_f32_32x32x8f16
// provides: __builtin_amdgcn_mfma_f32_4x4x1f32 __builtin_amdgcn_mfma_f32_4x4x4f16 __builtin_amdgcn_mfma_f64_16x16x4f64
// provides: __builtin_amdgcn_mfma_i32_16x16x16i8 __builtin_amdgcn_mfma_i32_16x16x32_i8
// provides: __builtin_amdgcn_mfma_i32_32x32x16_i8 __builtin_amdgcn_mfma_i32_32x32x8i8
// provides: __builtin_amdgcn_wmma_bf16_16x16x16_bf16_tied_w32 __builtin_amdgcn_wmma_bf16_16x16x16_bf16_w32
// provides: __builtin_amdgcn_wmma_bf16_16x16x16_bf16_w32_gfx12 __builtin_amdgcn_wmma_f16_16x16x16_f16_tied_w32
// provides: __builtin_amdgcn_wmma_f16_16x16x16_f16_w32 __builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12
// provides: __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32 __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12
// provides: __builtin_amdgcn_wmma_f32_16x16x16_f16_w32 __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
// provides: __builtin_amdgcn_wmma_i32_16x16x16_iu4_w32 __builtin_amdgcn_wmma_i32_16x16x16_iu4_w32_gfx12
// provides: __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32 __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12
// AMD's builtins for matrix instructions. Each lane holds the elements that the target's manual gives it.
#include "../amdgcn_support.h"

// clang-format off
// Any vector of the right size serves, as clang lets vectors of integers stand for one another.
#define __WAVECC_FACTORS(bytes) static_assert(sizeof(Factor) == bytes, "a factor of this product has " #bytes " bytes in each lane");
#define __WAVECC_SUMS(T, count) __wavecc_ext_vector<T, count>

#define __WAVECC_WMMA_FLOAT(name, instruction, bytes, T)                                                     \
  template <class Factor>                                                                                    \
  __WAVECC_BUILTIN __WAVECC_SUMS(T, 8) __builtin_amdgcn_##name(Factor left, Factor right, __WAVECC_SUMS(T, 8) sums) { \
    __WAVECC_FACTORS(bytes)                                                                                  \
    asm(__WAVECC_AMDGCN(name) instruction " %0, %1, %2, %0" : "+v"(sums) : "v"(left), "v"(right));           \
    return sums;                                                                                             \
  }
// The sums are in one half of each word, and the other half stays as it is.
#define __WAVECC_WMMA_NARROW(name, instruction, T)                                                           \
  template <class Factor>                                                                                    \
  __WAVECC_BUILTIN __WAVECC_SUMS(T, 16) __builtin_amdgcn_##name(Factor left, Factor right, __WAVECC_SUMS(T, 16) sums, bool is_high) { \
    __WAVECC_FACTORS(32)                                                                                     \
    asm(__WAVECC_AMDGCN(name) instruction " %0, %1, %2, %0 op_sel:[0,0,%3]" : "+v"(sums) : "v"(left), "v"(right), "n"(is_high)); \
    return sums;                                                                                             \
  }
#define __WAVECC_WMMA_SIGNS(name, instruction, clamp) \
  asm(__WAVECC_AMDGCN(name) instruction " %0, %1, %2, %0 neg_lo:[%3,%4,0]" clamp : "+v"(sums) : "v"(left), "v"(right), "n"(left_is_signed), "n"(right_is_signed))
#define __WAVECC_WMMA_INTEGER(name, instruction, bytes)                                                      \
  template <class Factor>                                                                                    \
  __WAVECC_BUILTIN __WAVECC_SUMS(int, 8) __builtin_amdgcn_##name(bool left_is_signed, Factor left, bool right_is_signed, \
                                                                 Factor right, __WAVECC_SUMS(int, 8) sums, bool clamps) { \
    __WAVECC_FACTORS(bytes)                                                                                  \
    if (clamps) __WAVECC_WMMA_SIGNS(name, instruction, " clamp");                                            \
    if (!clamps) __WAVECC_WMMA_SIGNS(name, instruction, "");                                                 \
    return sums;                                                                                             \
  }
__WAVECC_WMMA_FLOAT(wmma_f32_16x16x16_f16_w32, "v_wmma_f32_16x16x16_f16", 32, float)
__WAVECC_WMMA_FLOAT(wmma_f32_16x16x16_bf16_w32, "v_wmma_f32_16x16x16_bf16", 32, float)
__WAVECC_WMMA_NARROW(wmma_f16_16x16x16_f16_w32, "v_wmma_f16_16x16x16_f16", _Float16)
__WAVECC_WMMA_NARROW(wmma_f16_16x16x16_f16_tied_w32, "v_wmma_f16_16x16x16_f16", _Float16)
__WAVECC_WMMA_NARROW(wmma_bf16_16x16x16_bf16_w32, "v_wmma_bf16_16x16x16_bf16", short)
__WAVECC_WMMA_NARROW(wmma_bf16_16x16x16_bf16_tied_w32, "v_wmma_bf16_16x16x16_bf16", short)
__WAVECC_WMMA_INTEGER(wmma_i32_16x16x16_iu8_w32, "v_wmma_i32_16x16x16_iu8", 16)
__WAVECC_WMMA_INTEGER(wmma_i32_16x16x16_iu4_w32, "v_wmma_i32_16x16x16_iu4", 8)
__WAVECC_WMMA_FLOAT(wmma_f32_16x16x16_f16_w32_gfx12, "v_wmma_f32_16x16x16_f16", 16, float)
__WAVECC_WMMA_FLOAT(wmma_f32_16x16x16_bf16_w32_gfx12, "v_wmma_f32_16x16x16_bf16", 16, float)
__WAVECC_WMMA_FLOAT(wmma_f16_16x16x16_f16_w32_gfx12, "v_wmma_f16_16x16x16_f16", 16, _Float16)
__WAVECC_WMMA_FLOAT(wmma_bf16_16x16x16_bf16_w32_gfx12, "v_wmma_bf16_16x16x16_bf16", 16, short)
__WAVECC_WMMA_INTEGER(wmma_i32_16x16x16_iu8_w32_gfx12, "v_wmma_i32_16x16x16_iu8", 8)
__WAVECC_WMMA_INTEGER(wmma_i32_16x16x16_iu4_w32_gfx12, "v_wmma_i32_16x16x16_iu4", 4)

#define __WAVECC_MFMA_STATEMENT(name, instruction) \
  asm(__WAVECC_AMDGCN(name) instruction " %0, %1, %2, %0 cbsz:%3 abid:%4 blgp:%5" : "+a"(sums) : "v"(left), "v"(right), "n"(cbsz), "n"(abid), "n"(blgp))
#define __WAVECC_MFMA(name, Factor, T, count)                                                                \
  __WAVECC_BUILTIN __WAVECC_SUMS(T, count) __builtin_amdgcn_##name(Factor left, Factor right, __WAVECC_SUMS(T, count) sums, \
                                                                   int cbsz, int abid, int blgp) {           \
    __WAVECC_MFMA_STATEMENT(name, "v_" #name);                                                               \
    return sums;                                                                                             \
  }
// gfx942 has these under other names and numbers.
#define __WAVECC_MFMA_BFLOAT(shape, count)                                                                   \
  template <class Factor>                                                                                    \
  __WAVECC_BUILTIN __WAVECC_SUMS(float, count) __builtin_amdgcn_mfma_f32_##shape##bf16_1k(                   \
      Factor left, Factor right, __WAVECC_SUMS(float, count) sums, int cbsz, int abid, int blgp) {           \
    __WAVECC_FACTORS(8)                                                                                      \
    if (__wavecc_has_instruction("v_mfma_f32_" #shape "_bf16")) {                                            \
      __WAVECC_MFMA_STATEMENT(mfma_f32_##shape##bf16_1k, "v_mfma_f32_" #shape "_bf16");                      \
    } else {                                                                                                 \
      __WAVECC_MFMA_STATEMENT(mfma_f32_##shape##bf16_1k, "v_mfma_f32_" #shape "bf16_1k");                    \
    }                                                                                                        \
    return sums;                                                                                             \
  }
typedef __wavecc_ext_vector<_Float16, 4> __wavecc_four_halves;
__WAVECC_MFMA(mfma_f32_32x32x2f32, float, float, 16)
__WAVECC_MFMA(mfma_f32_16x16x4f32, float, float, 4)
__WAVECC_MFMA(mfma_f32_4x4x1f32, float, float, 4)
__WAVECC_MFMA(mfma_f32_32x32x8f16, __wavecc_four_halves, float, 16)
__WAVECC_MFMA(mfma_f32_16x16x16f16, __wavecc_four_halves, float, 4)
__WAVECC_MFMA(mfma_f32_4x4x4f16, __wavecc_four_halves, float, 4)
__WAVECC_MFMA(mfma_i32_32x32x8i8, int, int, 16)
__WAVECC_MFMA(mfma_i32_16x16x16i8, int, int, 4)
__WAVECC_MFMA(mfma_i32_32x32x16_i8, long, int, 16)
__WAVECC_MFMA(mfma_i32_16x16x32_i8, long, int, 4)
__WAVECC_MFMA(mfma_f64_16x16x4f64, double, double, 4)
__WAVECC_MFMA_BFLOAT(32x32x8, 16)
__WAVECC_MFMA_BFLOAT(16x16x16, 4)
// clang-format on
