// provides: __match_all_sync __match_any_sync __reduce_add_sync __reduce_and_sync __reduce_max_sync __reduce_min_sync
// provides: __reduce_or_sync __reduce_xor_sync __wavecc_match_words
// Matching and integer reduction within a warp.
__device__ unsigned __wavecc_match(unsigned mask, unsigned value) __WAVECC_OP("match_sync");

template <class T>
__device__ unsigned __wavecc_match_words(unsigned mask, T value) {
  static_assert(sizeof(T) <= 8, "a matched value has at most 64 bits");
  unsigned words[2] = {};
  memcpy(words, &value, sizeof(T));
  const unsigned peers = __wavecc_match(mask, words[0]) & mask;
  return sizeof(T) > 4 ? __wavecc_match(mask, words[1]) & peers : peers;
}

#ifndef __HIP__
template <class T>
__device__ unsigned __match_any_sync(unsigned mask, T value) {
  return __wavecc_match_words(mask, value);
}

template <class T>
__device__ unsigned __match_all_sync(unsigned mask, T value, int* all_match) {
  const unsigned peers = __match_any_sync(mask, value);
  *all_match = peers == __ballot_sync(mask, 1);
  return *all_match ? peers : 0;
}

// The integer is an ir::Reduction.
__device__ unsigned __reduce_add_sync(unsigned mask, unsigned value) __WAVECC_OP("reduce_sync", 0);
__device__ int __reduce_add_sync(unsigned mask, int value) __WAVECC_OP("reduce_sync", 0);
__device__ int __reduce_min_sync(unsigned mask, int value) __WAVECC_OP("reduce_sync", 1);
__device__ int __reduce_max_sync(unsigned mask, int value) __WAVECC_OP("reduce_sync", 2);
__device__ unsigned __reduce_min_sync(unsigned mask, unsigned value) __WAVECC_OP("reduce_sync", 3);
__device__ unsigned __reduce_max_sync(unsigned mask, unsigned value) __WAVECC_OP("reduce_sync", 4);
__device__ unsigned __reduce_and_sync(unsigned mask, unsigned value) __WAVECC_OP("reduce_sync", 5);
__device__ unsigned __reduce_or_sync(unsigned mask, unsigned value) __WAVECC_OP("reduce_sync", 6);
__device__ unsigned __reduce_xor_sync(unsigned mask, unsigned value) __WAVECC_OP("reduce_sync", 7);
#endif
