// provides: __builtin_amdgcn_ballot_w32 __builtin_amdgcn_ballot_w64 __builtin_amdgcn_ds_bpermute
// provides: __builtin_amdgcn_ds_permute __builtin_amdgcn_ds_swizzle __builtin_amdgcn_fcmp __builtin_amdgcn_fcmpf
// provides: __builtin_amdgcn_mbcnt_hi __builtin_amdgcn_mbcnt_lo __builtin_amdgcn_mov_dpp __builtin_amdgcn_mov_dpp8
// provides: __builtin_amdgcn_permlane16 __builtin_amdgcn_permlane64 __builtin_amdgcn_permlanex16
// provides: __builtin_amdgcn_read_exec __builtin_amdgcn_read_exec_hi __builtin_amdgcn_read_exec_lo
// provides: __builtin_amdgcn_readfirstlane __builtin_amdgcn_readlane __builtin_amdgcn_sicmp __builtin_amdgcn_sicmpl
// provides: __builtin_amdgcn_uicmp __builtin_amdgcn_uicmpl __builtin_amdgcn_update_dpp __builtin_amdgcn_wavefrontsize
// provides: __builtin_amdgcn_writelane __wavecc_lane_in_wave __wavecc_on_words __wavecc_wave_ballot
// AMD's builtins that move data between the lanes of a wave.
#include "../amdgcn_support.h"

// Applies an instruction for 32 bits to each word of two values.
template <class T, class Move>
__WAVECC_BUILTIN T __wavecc_on_words(T old, T value, Move move) {
  unsigned olds[(sizeof(T) + 3) / 4] = {}, words[(sizeof(T) + 3) / 4] = {};
  memcpy(olds, &old, sizeof(T));
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned index = 0; index < (sizeof(T) + 3) / 4; ++index) words[index] = move(olds[index], words[index]);
  memcpy(&value, words, sizeof(T));
  return value;
}
#define __WAVECC_WORD_MOVE [=](unsigned old, unsigned word) __attribute__((always_inline))

__device__ unsigned long __wavecc_wave_ballot(bool predicate) __WAVECC_OP("wave_ballot");

__WAVECC_BUILTIN unsigned __builtin_amdgcn_wavefrontsize() { return __wavecc_wave_size(); }
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_ballot_w64(bool predicate) { return __wavecc_wave_ballot(predicate); }
__WAVECC_BUILTIN unsigned __builtin_amdgcn_ballot_w32(bool predicate) {
  if (__wavecc_wave_size() != 32) __WAVECC_REFUSE("__builtin_amdgcn_ballot_w32", "a wave has 64 lanes there");
  return __wavecc_wave_ballot(predicate);
}
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_read_exec() { return __wavecc_wave_ballot(true); }
__WAVECC_BUILTIN unsigned __builtin_amdgcn_read_exec_lo() { return __wavecc_wave_ballot(true); }
__WAVECC_BUILTIN unsigned __builtin_amdgcn_read_exec_hi() { return __wavecc_wave_ballot(true) >> 32; }

// The conditions are numbered as LLVM's: from 32 for integers, and as a set of outcomes for floats.
template <class Signed, class Unsigned>
__WAVECC_BUILTIN unsigned long __wavecc_compare_lanes(Unsigned x, Unsigned y, int condition) {
  const Signed left = x, right = y;
  const bool outcomes[] = {x == y,        x != y,       x > y,        x >= y, x<y, x <= y, left> right,
                           left >= right, left < right, left <= right};
  return __wavecc_wave_ballot(outcomes[condition - 32]);
}
// clang-format off
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_uicmp(unsigned x, unsigned y, int condition) { return __wavecc_compare_lanes<int>(x, y, condition); }
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_sicmp(int x, int y, int condition) { return __builtin_amdgcn_uicmp(x, y, condition); }
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_uicmpl(unsigned long x, unsigned long y, int condition) { return __wavecc_compare_lanes<long>(x, y, condition); }
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_sicmpl(long x, long y, int condition) { return __builtin_amdgcn_uicmpl(x, y, condition); }
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_fcmp(double x, double y, int outcomes) {
  return __wavecc_wave_ballot((outcomes & (x == y ? 1 : x > y ? 2 : x < y ? 4 : 8)) != 0);
}
__WAVECC_BUILTIN unsigned long __builtin_amdgcn_fcmpf(float x, float y, int outcomes) { return __builtin_amdgcn_fcmp(x, y, outcomes); }

#define __WAVECC_OF_TWO_WORDS(name, T, instruction)                                                  \
  __WAVECC_BUILTIN T __builtin_amdgcn_##name(T first, T second) {                                    \
    T result;                                                                                        \
    asm(__WAVECC_AMDGCN(name) instruction " %0, %1, %2" : "=v"(result) : "v"(first), "v"(second));   \
    return result;                                                                                   \
  }
// clang-format on
__WAVECC_OF_TWO_WORDS(mbcnt_lo, unsigned, "v_mbcnt_lo_u32_b32")
__WAVECC_OF_TWO_WORDS(mbcnt_hi, unsigned, "v_mbcnt_hi_u32_b32")
__WAVECC_OF_TWO_WORDS(ds_bpermute, int, "ds_bpermute_b32")
__WAVECC_OF_TWO_WORDS(ds_permute, int, "ds_permute_b32")

__WAVECC_BUILTIN int __builtin_amdgcn_ds_swizzle(int value, int pattern) {
  int result;
  asm(__WAVECC_AMDGCN(ds_swizzle) "ds_swizzle_b32 %0, %1 offset:%2" : "=v"(result) : "v"(value), "n"(pattern));
  return result;
}

// These three take integers, so a float is converted.
__WAVECC_BUILTIN int __builtin_amdgcn_readfirstlane(int value) {
  int result;
  asm(__WAVECC_AMDGCN(readfirstlane) "v_readfirstlane_b32 %0, %1" : "=s"(result) : "v"(value));
  return result;
}
__WAVECC_BUILTIN int __builtin_amdgcn_readlane(int value, int lane) {
  int result;
  asm(__WAVECC_AMDGCN(readlane) "v_readlane_b32 %0, %1, %2" : "=s"(result) : "v"(value), "s"(lane));
  return result;
}
__device__ unsigned __wavecc_lane_in_wave() __WAVECC_OP("wave_lane");
__WAVECC_BUILTIN int __builtin_amdgcn_writelane(int value, int lane, int old) {
  const int first = __builtin_amdgcn_readfirstlane(value);
  return __wavecc_lane_in_wave() == __builtin_amdgcn_readfirstlane(lane) % __wavecc_wave_size() ? first : old;
}

template <class Old, class T>
__WAVECC_BUILTIN T __builtin_amdgcn_update_dpp(Old old, T value, int control, int rows, int banks, bool reads_zero) {
  static_assert(sizeof(Old) != sizeof(T) || Old(0.5) == T(0.5),
                "both values of __builtin_amdgcn_update_dpp have one type");
  return __wavecc_on_words((T)old, value, __WAVECC_WORD_MOVE {
#define __WAVECC_DPP(bound)                                                                 \
  asm(__WAVECC_AMDGCN(update_dpp) "v_mov_b32_dpp %0, %1 %D2 row_mask:%3 bank_mask:%4" bound \
      : "+v"(old)                                                                           \
      : "v"(word), "n"(control), "n"(rows), "n"(banks))
    if (reads_zero) __WAVECC_DPP(" bound_ctrl:1");
    if (!reads_zero) __WAVECC_DPP("");
    return old;
  });
}

// A lane that is left out gets no particular value.
template <class T>
__WAVECC_BUILTIN T __builtin_amdgcn_mov_dpp(T value, int control, int rows, int banks, bool reads_zero) {
  return __builtin_amdgcn_update_dpp(value, value, control, rows, banks, reads_zero);
}

template <class T>
__WAVECC_BUILTIN T __builtin_amdgcn_mov_dpp8(T value, unsigned lanes) {
  return __wavecc_on_words(
      value, value, __WAVECC_WORD_MOVE {
        asm(__WAVECC_AMDGCN(
                mov_dpp8) "v_mov_b32_dpp %0, %1 dpp8:[%2&7,%2>>3&7,%2>>6&7,%2>>9&7,%2>>12&7,%2>>15&7,%2>>18&7,%2>>21&7]"
            : "=v"(old)
            : "v"(word), "n"(lanes));
        return old;
      });
}

// clang-format off
#define __WAVECC_PERMUTE_ROWS(name)                                                                               \
  __WAVECC_BUILTIN unsigned __builtin_amdgcn_##name(unsigned old, unsigned value, unsigned low, unsigned high,    \
                                                    bool fetches_inactive, bool reads_zero) {                     \
    asm(__WAVECC_AMDGCN(name) "v_" #name "_b32 %0, %1, %2, %3 op_sel:[%4,%5]"                                     \
        : "+v"(old) : "v"(value), "s"(low), "s"(high), "n"(fetches_inactive), "n"(reads_zero));                   \
    return old;                                                                                                   \
  }
// clang-format on
__WAVECC_PERMUTE_ROWS(permlane16)
__WAVECC_PERMUTE_ROWS(permlanex16)

// The targets that have it run waves of 32 lanes here, which have no other half.
__WAVECC_BUILTIN unsigned __builtin_amdgcn_permlane64(unsigned value) {
  if (!__wavecc_has_instruction("v_permlane64_b32"))
    __WAVECC_REFUSE("__builtin_amdgcn_permlane64", "the target lacks it");
  return value;
}
