// provides: __builtin_amdgcn_alignbit __builtin_amdgcn_alignbyte __builtin_amdgcn_class __builtin_amdgcn_classf
// provides: __builtin_amdgcn_cosf __builtin_amdgcn_cvt_pk_i16 __builtin_amdgcn_cvt_pk_u16
// provides: __builtin_amdgcn_cvt_pk_u8_f32 __builtin_amdgcn_cvt_pknorm_i16 __builtin_amdgcn_cvt_pknorm_u16
// provides: __builtin_amdgcn_cvt_pkrtz __builtin_amdgcn_exp2f __builtin_amdgcn_fdot2 __builtin_amdgcn_fdot2_f32_bf16
// provides: __builtin_amdgcn_fmed3f __builtin_amdgcn_fract __builtin_amdgcn_fractf __builtin_amdgcn_frexp_exp
// provides: __builtin_amdgcn_frexp_expf __builtin_amdgcn_frexp_mant __builtin_amdgcn_frexp_mantf __builtin_amdgcn_ldexp
// provides: __builtin_amdgcn_ldexpf __builtin_amdgcn_lerp __builtin_amdgcn_logf __builtin_amdgcn_msad_u8
// provides: __builtin_amdgcn_perm __builtin_amdgcn_rcp __builtin_amdgcn_rcpf __builtin_amdgcn_rcph __builtin_amdgcn_rsq
// provides: __builtin_amdgcn_rsqf __builtin_amdgcn_rsqh __builtin_amdgcn_sad_hi_u8 __builtin_amdgcn_sad_u16
// provides: __builtin_amdgcn_sad_u8 __builtin_amdgcn_sbfe __builtin_amdgcn_sdot2 __builtin_amdgcn_sdot4
// provides: __builtin_amdgcn_sdot8 __builtin_amdgcn_sinf __builtin_amdgcn_sqrt __builtin_amdgcn_sqrtf
// provides: __builtin_amdgcn_sqrth __builtin_amdgcn_sudot4 __builtin_amdgcn_sudot8 __builtin_amdgcn_ubfe
// provides: __builtin_amdgcn_udot2 __builtin_amdgcn_udot4 __builtin_amdgcn_udot8
// AMD's builtins for single arithmetic instructions: approximations, bit fields, packing and dot products.
#include "../amdgcn_support.h"

// clang-format off
__device__ float __builtin_amdgcn_rcpf(float x) __WAVECC_OP("v_rcp_f32");
__device__ double __builtin_amdgcn_rcp(double x) __WAVECC_OP("v_rcp_f64");
__device__ float __builtin_amdgcn_rsqf(float x) __WAVECC_OP("v_rsq_f32");
__device__ double __builtin_amdgcn_rsq(double x) __WAVECC_OP("v_rsq_f64");
__device__ float __builtin_amdgcn_sqrtf(float x) __WAVECC_OP("v_sqrt_f32");
__device__ double __builtin_amdgcn_sqrt(double x) __WAVECC_OP("v_sqrt_f64");
__device__ float __builtin_amdgcn_sinf(float turns) __WAVECC_OP("v_sin_f32");
__device__ float __builtin_amdgcn_cosf(float turns) __WAVECC_OP("v_cos_f32");
__device__ float __builtin_amdgcn_exp2f(float x) __WAVECC_OP("v_exp_f32");
__device__ float __builtin_amdgcn_logf(float x) __WAVECC_OP("v_log_f32");  // to base 2
__device__ float __builtin_amdgcn_ldexpf(float x, int exponent) __WAVECC_OP("v_ldexp_f32");
__device__ double __builtin_amdgcn_ldexp(double x, int exponent) __WAVECC_OP("v_ldexp_f64");
__device__ float __builtin_amdgcn_fractf(float x) __WAVECC_OP("v_fract_f32");
__device__ double __builtin_amdgcn_fract(double x) __WAVECC_OP("v_fract_f64");
__device__ float __builtin_amdgcn_frexp_mantf(float x) __WAVECC_OP("v_frexp_mant_f32");
__device__ double __builtin_amdgcn_frexp_mant(double x) __WAVECC_OP("v_frexp_mant_f64");
__device__ int __builtin_amdgcn_frexp_expf(float x) __WAVECC_OP("v_frexp_exp_i32_f32");
__device__ int __builtin_amdgcn_frexp_exp(double x) __WAVECC_OP("v_frexp_exp_i32_f64");
__device__ float __builtin_amdgcn_fmed3f(float x, float y, float z) __WAVECC_OP("v_med3_f32");
__device__ bool __builtin_amdgcn_classf(float x, int classes) __WAVECC_OP("v_cmp_class_f32");
__device__ bool __builtin_amdgcn_class(double x, int classes) __WAVECC_OP("v_cmp_class_f64");
__device__ _Float16 __builtin_amdgcn_rcph(_Float16 x) __WAVECC_OP("v_rcp_f16");
__device__ _Float16 __builtin_amdgcn_rsqh(_Float16 x) __WAVECC_OP("v_rsq_f16");
__device__ _Float16 __builtin_amdgcn_sqrth(_Float16 x) __WAVECC_OP("v_sqrt_f16");

__device__ unsigned __builtin_amdgcn_perm(unsigned high, unsigned low, unsigned selectors) __WAVECC_OP("v_perm_b32");
__device__ unsigned __builtin_amdgcn_alignbit(unsigned high, unsigned low, unsigned bits) __WAVECC_OP("fshr");
__device__ unsigned __builtin_amdgcn_alignbyte(unsigned high, unsigned low, unsigned bytes) __WAVECC_OP("v_alignbyte_b32");
__device__ unsigned __builtin_amdgcn_ubfe(unsigned x, unsigned offset, unsigned width) __WAVECC_OP("v_bfe_u32");
__device__ unsigned __builtin_amdgcn_sbfe(unsigned x, unsigned offset, unsigned width) __WAVECC_OP("v_bfe_i32");
__device__ unsigned __builtin_amdgcn_lerp(unsigned x, unsigned y, unsigned rounding) __WAVECC_OP("v_lerp_u8");
__device__ unsigned __builtin_amdgcn_sad_u8(unsigned x, unsigned y, unsigned sum) __WAVECC_OP("v_sad_u8");
__device__ unsigned __builtin_amdgcn_sad_hi_u8(unsigned x, unsigned y, unsigned sum) __WAVECC_OP("v_sad_hi_u8");
__device__ unsigned __builtin_amdgcn_sad_u16(unsigned x, unsigned y, unsigned sum) __WAVECC_OP("v_sad_u16");
__device__ unsigned __builtin_amdgcn_msad_u8(unsigned x, unsigned y, unsigned sum) __WAVECC_OP("v_msad_u8");
__device__ unsigned __builtin_amdgcn_cvt_pk_u8_f32(float x, unsigned byte, unsigned word) __WAVECC_OP("v_cvt_pk_u8_f32");

#define __WAVECC_PACKING(name, Element, T, instruction)                               \
  __device__ unsigned __wavecc_##name(T low, T high) __WAVECC_OP(instruction);        \
  __WAVECC_BUILTIN __wavecc_ext_vector<Element, 2> __builtin_amdgcn_##name(T low, T high) { \
    return __builtin_bit_cast(__wavecc_ext_vector<Element, 2>, __wavecc_##name(low, high)); \
  }
__WAVECC_PACKING(cvt_pkrtz, _Float16, float, "v_cvt_pk_rtz_f16_f32")
__WAVECC_PACKING(cvt_pknorm_i16, short, float, "v_cvt_pk_norm_i16_f32")
__WAVECC_PACKING(cvt_pknorm_u16, unsigned short, float, "v_cvt_pk_norm_u16_f32")
__WAVECC_PACKING(cvt_pk_i16, short, int, "v_cvt_pk_i16_i32")
__WAVECC_PACKING(cvt_pk_u16, unsigned short, unsigned, "v_cvt_pk_u16_u32")

#define __WAVECC_DOT_PRODUCT(name, instruction, modifiers, ...)                                                    \
  if (clamps) asm(__WAVECC_AMDGCN(name) instruction " %0, %1, %2, %3" modifiers " clamp" : "=v"(sum) : "v"(x), "v"(y), "v"(sum) __VA_ARGS__); \
  if (!clamps) asm(__WAVECC_AMDGCN(name) instruction " %0, %1, %2, %3" modifiers : "=v"(sum) : "v"(x), "v"(y), "v"(sum) __VA_ARGS__);         \
  return sum;
#define __WAVECC_DOT_OF_PAIRS(name, Sum, instruction)                                           \
  template <class Pair>                                                                         \
  __WAVECC_BUILTIN Sum __builtin_amdgcn_##name(Pair x, Pair y, Sum sum, bool clamps) {          \
    static_assert(sizeof(Pair) == 4 && __is_class(Pair), "the factors are vectors of two 16-bit numbers"); \
    __WAVECC_DOT_PRODUCT(name, instruction, "")                                                 \
  }
__WAVECC_DOT_OF_PAIRS(fdot2, float, "v_dot2_f32_f16")
__WAVECC_DOT_OF_PAIRS(fdot2_f32_bf16, float, "v_dot2_f32_bf16")
__WAVECC_DOT_OF_PAIRS(sdot2, int, "v_dot2_i32_i16")
__WAVECC_DOT_OF_PAIRS(udot2, unsigned, "v_dot2_u32_u16")

// From GFX11 on, one instruction serves any mixture of signs.
#define __WAVECC_DOTS_OF_WORDS(count, bits)                                                                           \
  __WAVECC_BUILTIN unsigned __builtin_amdgcn_udot##count(unsigned x, unsigned y, unsigned sum, bool clamps) {         \
    __WAVECC_DOT_PRODUCT(udot##count, "v_dot" #count "_u32_u" #bits, "")                                              \
  }                                                                                                                   \
  __WAVECC_BUILTIN int __builtin_amdgcn_sudot##count(bool x_is_signed, int x, bool y_is_signed, int y, int sum, bool clamps) { \
    __WAVECC_DOT_PRODUCT(sudot##count, "v_dot" #count "_i32_iu" #bits, " neg_lo:[%4,%5,0]", , "n"(x_is_signed), "n"(y_is_signed)) \
  }                                                                                                                   \
  __WAVECC_BUILTIN int __builtin_amdgcn_sdot##count(int x, int y, int sum, bool clamps) {                             \
    if (__wavecc_has_instruction("v_dot4_i32_iu8")) return __builtin_amdgcn_sudot##count(true, x, true, y, sum, clamps); \
    __WAVECC_DOT_PRODUCT(sdot##count, "v_dot" #count "_i32_i" #bits, "")                                              \
  }
__WAVECC_DOTS_OF_WORDS(4, 8)
__WAVECC_DOTS_OF_WORDS(8, 4)
// clang-format on
