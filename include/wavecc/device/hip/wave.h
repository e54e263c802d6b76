// provides: __activemask __all __all_sync __any __any_sync __ballot __ballot64 __ballot_sync __hip_ds_bpermute
// provides: __hip_ds_bpermutef __hip_ds_permute __hip_ds_permutef __hip_ds_swizzle __hip_ds_swizzlef __hip_move_dpp
// provides: __lane_id __lanemask_eq __lanemask_gt __lanemask_lt __match_all __match_all_sync __match_any
// provides: __match_any_sync __reduce_add_sync __reduce_and_sync __reduce_max_sync __reduce_min_sync __reduce_or_sync
// provides: __reduce_xor_sync __shfl __shfl_down __shfl_down_sync __shfl_sync __shfl_up __shfl_up_sync __shfl_xor
// provides: __shfl_xor_sync __syncwarp warpSize
// HIP's votes and shuffles. Its warp is the whole wave, and its masks have 64 bits. Where a wave has 32 lanes, the
// functions that take a mask are CUDA's, and wait for their threads wherever those are. All else runs in lockstep.
#include "../../amdgcn_support.h"

#ifdef __WAVECC_WAVE_SIZE__
constexpr int warpSize = __WAVECC_WAVE_SIZE__;
#else
// If a constant is needed, the file is read again for each target.
extern const int warpSize __WAVECC_OP("target_fact", 0);
#endif

__device__ unsigned __wavecc_wave_shuffle(unsigned value, unsigned lane) __WAVECC_OP("wave_shuffle");

// clang-format off
__WAVECC_BUILTIN unsigned __lane_id() {
  if (__wavecc_wave_size() == 32) return __wavecc_lane();
  return __wavecc_lane_in_wave();
}
__WAVECC_BUILTIN unsigned long long __lanemask_eq() { return 1ull << __lane_id(); }
__WAVECC_BUILTIN unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
__WAVECC_BUILTIN unsigned long long __lanemask_gt() { return ~1ull << __lane_id() & ~0ull >> (64 - warpSize); }

__WAVECC_BUILTIN unsigned long long __ballot(int predicate) { return __wavecc_wave_ballot(predicate != 0); }
__WAVECC_BUILTIN unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
__WAVECC_BUILTIN int __any(int predicate) { return __ballot(predicate) != 0; }
__WAVECC_BUILTIN int __all(int predicate) { return __ballot(!predicate) == 0; }
__WAVECC_BUILTIN unsigned long long __activemask() {
  if (__wavecc_wave_size() == 32) return __wavecc_ballot(true);
  return __ballot(1);
}

// hipcc refuses a narrower mask on every target. Here it is an error only where it would leave out half of the wave.
template <class Mask>
__WAVECC_BUILTIN void __wavecc_check_mask(Mask) {
  if (sizeof(Mask) < 8 && __wavecc_wave_size() == 64) __WAVECC_REFUSE("a warp has 64 lanes", "its mask must be a 64-bit integer");
}

template <class Mask = unsigned long long>
__WAVECC_BUILTIN void __syncwarp(Mask mask = ~0ull) {
  if (__wavecc_wave_size() == 32) return __wavecc_warp_sync(mask);
  __builtin_amdgcn_wave_barrier();
}

template <class Mask>
__WAVECC_BUILTIN unsigned long long __ballot_sync(Mask mask, int predicate) {
  __wavecc_check_mask(mask);
  if (__wavecc_wave_size() == 32) return __wavecc_ballot_sync(mask, predicate != 0) & (unsigned)mask;
  return __ballot(predicate) & mask;
}
template <class Mask> __WAVECC_BUILTIN int __any_sync(Mask mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
template <class Mask> __WAVECC_BUILTIN int __all_sync(Mask mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

struct __wavecc_no_mask {};
template <class T>
__WAVECC_BUILTIN T __wavecc_from_lane(__wavecc_no_mask, T value, unsigned lane) {
  return __wavecc_on_words(value, value, [=](unsigned, unsigned word) __attribute__((always_inline)) { return __wavecc_wave_shuffle(word, lane); });
}
template <class Mask, class T>
__WAVECC_BUILTIN T __wavecc_from_lane(Mask mask, T value, unsigned lane) {
  __wavecc_check_mask(mask);
  if (__wavecc_wave_size() == 32) return __wavecc_read_lane((unsigned)mask, value, lane);
  return __wavecc_from_lane(__wavecc_no_mask(), value, lane);
}

#define __WAVECC_SHUFFLE(name, Amount, ...)                                                                       \
  template <class Mask, class T, class Result = typename __wavecc_shuffled<T>::type>                              \
  __WAVECC_BUILTIN Result name##_sync(Mask mask, T value, Amount amount, int width = warpSize) {                  \
    const unsigned lane = __lane_id(), place = lane & (width - 1);                                                \
    const Result own = value;                                                                                     \
    __VA_ARGS__                                                                                                   \
  }                                                                                                               \
  template <class T, class Result = typename __wavecc_shuffled<T>::type>                                          \
  __WAVECC_BUILTIN Result name(T value, Amount amount, int width = warpSize) { return name##_sync(__wavecc_no_mask(), value, amount, width); }
// The hardware takes a lane's number modulo the wave's size, which shows if `width` is larger.
__WAVECC_SHUFFLE(__shfl, int, return __wavecc_from_lane(mask, own, ((lane & -width) | (amount & (width - 1))) & (warpSize - 1));)
__WAVECC_SHUFFLE(__shfl_up, unsigned, const Result moved = __wavecc_from_lane(mask, own, lane - amount); return place < amount ? own : moved;)
__WAVECC_SHUFFLE(__shfl_down, unsigned,
  const Result moved = __wavecc_from_lane(mask, own, width > warpSize ? (lane + amount) & (warpSize - 1) : lane + amount);
  return place + amount < (unsigned)width ? moved : own;)
__WAVECC_SHUFFLE(__shfl_xor, int,
  const unsigned other = lane ^ amount;
  const bool is_reachable = ((unsigned)amount < (unsigned)width) | (other < lane);
  return __wavecc_from_lane(mask, own, is_reachable ? other & (warpSize - 1) : lane);)

// Each round settles the lanes that have the value of the lowest one left.
template <class T>
__WAVECC_BUILTIN unsigned long long __match_any(T value) {
  static_assert(sizeof(T) <= 8, "a matched value has at most 64 bits");
  unsigned long long bits = 0, peers = 0;
  memcpy(&bits, &value, sizeof(T));
  for (unsigned long long left = __ballot(1); left != 0;) {
    const unsigned long long equal = __ballot(bits == __shfl(bits, __builtin_ctzll(left)));
    peers = (equal & __lanemask_eq()) != 0 ? equal : peers;
    left &= ~equal;
  }
  return peers;
}
template <class Mask, class T>
__WAVECC_BUILTIN unsigned long long __match_any_sync(Mask mask, T value) {
  __wavecc_check_mask(mask);
  if (__wavecc_wave_size() == 32) return __wavecc_match_words(mask, value);
  return __match_any(value) & mask;
}
template <class Mask, class T>
__WAVECC_BUILTIN unsigned long long __match_all_sync(Mask mask, T value, int* all_match) {
  const unsigned long long peers = __match_any_sync(mask, value);
  *all_match = peers == __ballot_sync(mask, 1);
  return *all_match ? peers : 0;
}
template <class T> __WAVECC_BUILTIN unsigned long long __match_all(T value, int* all_match) { return __match_all_sync(__ballot(1), value, all_match); }

// Lanes with different masks may come together, so each goes through its own. A whole wave takes the short way.
#define __WAVECC_REDUCE(name, combination)                                                                        \
  template <class Mask, class T>                                                                                  \
  __WAVECC_BUILTIN T __reduce_##name##_sync(Mask mask, T total) {                                                 \
    const unsigned long long members = __ballot_sync(mask, 1);                                                    \
    if (__popcll(members) == warpSize) {                                                                          \
      _Pragma("unroll") for (int distance = 1; distance < warpSize; distance *= 2) {                              \
        const T other = __shfl_xor_sync(mask, total, distance);                                                   \
        total = combination;                                                                                      \
      }                                                                                                           \
      return total;                                                                                               \
    }                                                                                                             \
    const T own = total;                                                                                          \
    total = __shfl_sync(mask, own, __builtin_ctzll(members));                                                     \
    for (unsigned long long left = members & (members - 1); left != 0; left &= left - 1) {                        \
      const T other = __shfl_sync(mask, own, __builtin_ctzll(left));                                              \
      total = combination;                                                                                        \
    }                                                                                                             \
    return total;                                                                                                 \
  }
__WAVECC_REDUCE(add, total + other) __WAVECC_REDUCE(min, min(total, other)) __WAVECC_REDUCE(max, max(total, other))
__WAVECC_REDUCE(and, total & other) __WAVECC_REDUCE(or, total | other) __WAVECC_REDUCE(xor, total ^ other)

__WAVECC_BUILTIN unsigned __hip_ds_bpermute(int address, unsigned value) { return __builtin_amdgcn_ds_bpermute(address, value); }
__WAVECC_BUILTIN unsigned __hip_ds_permute(int address, unsigned value) { return __builtin_amdgcn_ds_permute(address, value); }
__WAVECC_BUILTIN float __hip_ds_bpermutef(int address, float value) { return __uint_as_float(__hip_ds_bpermute(address, __float_as_uint(value))); }
__WAVECC_BUILTIN float __hip_ds_permutef(int address, float value) { return __uint_as_float(__hip_ds_permute(address, __float_as_uint(value))); }
__WAVECC_BUILTIN unsigned __hip_ds_swizzle(unsigned value, int pattern) { return __builtin_amdgcn_ds_swizzle(value, pattern); }
__WAVECC_BUILTIN float __hip_ds_swizzlef(float value, int pattern) { return __uint_as_float(__hip_ds_swizzle(__float_as_uint(value), pattern)); }
__WAVECC_BUILTIN int __hip_move_dpp(int value, int control, int rows, int banks, bool reads_zero) {
  return __builtin_amdgcn_mov_dpp(value, control, rows, banks, reads_zero);
}
// clang-format on
