// provides: __match_all_sync __match_any_sync __reduce_add_sync __reduce_and_sync __reduce_max_sync __reduce_min_sync
// provides: __reduce_or_sync __reduce_xor_sync
// Matching and integer reduction within a warp. Lanes with different masks may be running these together.
template <class T>
__device__ unsigned __match_any_sync(unsigned mask, T value) {
  static_assert(sizeof(T) <= 8, "a matched value has at most 64 bits");
  unsigned words[2] = {};
  memcpy(words, &value, sizeof(T));
  unsigned peers = 0;
  for (unsigned unmatched = __activemask(); unmatched != 0;) {
    const unsigned leader = __wavecc_trailing_zeros(unmatched);
    bool is_same = __wavecc_read_lane(words[0], leader) == words[0];
    if (sizeof(T) > 4) is_same &= __wavecc_read_lane(words[1], leader) == words[1];
    const unsigned same = __wavecc_ballot(is_same);
    if (is_same) peers = same;
    unmatched &= ~same;
  }
  return peers & mask;
}

template <class T>
__device__ unsigned __match_all_sync(unsigned mask, T value, int* all_match) {
  const unsigned present = mask & __activemask();
  *all_match = __match_any_sync(mask, value) == present;
  return *all_match ? mask : 0;
}

template <class T, class Combine>
__device__ T __wavecc_reduce_lanes(unsigned mask, T value, T identity, Combine combine) {
  const unsigned active = __activemask();
  if ((mask & active) == ~0u) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) value = combine(value, __shfl_xor_sync(~0u, value, distance));
    return value;
  }
  T total = identity;
  for (unsigned rest = active; rest != 0; rest &= rest - 1) {
    const unsigned lane = __wavecc_trailing_zeros(rest);
    const T other = __wavecc_read_lane(value, lane);
    if (mask >> lane & 1) total = combine(total, other);
  }
  return total;
}

#define __WAVECC_REDUCTION(name, T, identity, combination)                                        \
  __device__ inline T __reduce_##name##_sync(unsigned mask, T value) {                            \
    return __wavecc_reduce_lanes<T>(mask, value, identity, [](T a, T b) { return combination; }); \
  }
__WAVECC_REDUCTION(add, unsigned, 0, a + b)
__WAVECC_REDUCTION(add, int, 0, (int)((unsigned)a + b))
__WAVECC_REDUCTION(min, unsigned, ~0u, min(a, b))
__WAVECC_REDUCTION(min, int, 0x7fffffff, min(a, b))
__WAVECC_REDUCTION(max, unsigned, 0, max(a, b))
__WAVECC_REDUCTION(max, int, -0x7fffffff - 1, max(a, b))
__WAVECC_REDUCTION(and, unsigned, ~0u, (a & b))
__WAVECC_REDUCTION(or, unsigned, 0, a | b)
__WAVECC_REDUCTION(xor, unsigned, 0, a ^ b)
