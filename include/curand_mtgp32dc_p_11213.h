/* The parameter sets for MTGP32 with a period of 2^11213 - 1. */
#ifndef CURAND_MTGP32DC_P_11213_H
#define CURAND_MTGP32DC_P_11213_H

#include "curand_mtgp32.h"

/* A table has the products of a matrix with each of the 16 vectors of four bits. */
#define __WAVECC_SUMS2(f, base, a) f(base), f((base) ^ (a))
#define __WAVECC_SUMS4(f, base, a, b) __WAVECC_SUMS2(f, base, a), __WAVECC_SUMS2(f, (base) ^ (b), a)
#define __WAVECC_SUMS8(f, base, a, b, c) __WAVECC_SUMS4(f, base, a, b), __WAVECC_SUMS4(f, (base) ^ (c), a, b)
#define __WAVECC_TABLE(f, a, b, c, d) {__WAVECC_SUMS8(f, 0u, a, b, c), __WAVECC_SUMS8(f, d, a, b, c)}
#define __WAVECC_WORD(word) (word)
#define __WAVECC_FLOAT(word) ((word) >> 9 | 0x3f800000)
#define __WAVECC_SET(middle, left, right, a, b, c, d, e, f, g, h) \
  {MTGPDC_MEXP,                                                   \
   middle,                                                        \
   left,                                                          \
   right,                                                         \
   __WAVECC_TABLE(__WAVECC_WORD, a, b, c, d),                     \
   __WAVECC_TABLE(__WAVECC_WORD, e, f, g, h),                     \
   __WAVECC_TABLE(__WAVECC_FLOAT, e, f, g, h),                    \
   0xfff80000,                                                    \
   {0}},

__attribute__((unused)) static mtgp32_params_fast_t mtgp32dc_params_fast_11213[CURAND_NUM_MTGP32_PARAMS] = {
#include "wavecc/mtgp32_sets.def"
};

#undef __WAVECC_SUMS2
#undef __WAVECC_SUMS4
#undef __WAVECC_SUMS8
#undef __WAVECC_TABLE
#undef __WAVECC_WORD
#undef __WAVECC_FLOAT
#undef __WAVECC_SET

#endif
