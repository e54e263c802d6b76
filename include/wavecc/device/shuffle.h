// provides: __shfl_down_sync __shfl_sync __shfl_up_sync __shfl_xor_sync __wavecc_lane __wavecc_read_lane
// provides: __wavecc_shuffled __wavecc_tile_lanes
// Shuffles of any trivially copyable value, within segments of `width` lanes.
__device__ unsigned __wavecc_lane() __WAVECC_OP("lane_id");
__device__ unsigned __wavecc_read_lane(unsigned mask, unsigned value, unsigned lane) __WAVECC_OP("shuffle_sync");
__device__ int __wavecc_read_lane(unsigned mask, int value, unsigned lane) __WAVECC_OP("shuffle_sync");

__device__ inline float __wavecc_read_lane(unsigned mask, float value, unsigned lane) {
  return __builtin_bit_cast(float, __wavecc_read_lane(mask, __builtin_bit_cast(unsigned, value), lane));
}

template <class T>
__device__ T __wavecc_read_lane(unsigned mask, T value, unsigned lane) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned index = 0; index < (sizeof(T) + 3) / 4; ++index)
    words[index] = __wavecc_read_lane(mask, words[index], lane);
  memcpy(&value, words, sizeof(T));
  return value;
}

// The mask of this thread's tile, whose size is a power of two.
__device__ inline unsigned __wavecc_tile_lanes(unsigned size) {
  return ~0u >> (32 - size) % 32 << (__wavecc_lane() & (32 - size));
}

// CUDA's shuffles are overloads for int and wider types, so a narrower integer is promoted.
// clang-format off
template <class T> struct __wavecc_shuffled { typedef T type; };
template <> struct __wavecc_shuffled<bool> { typedef int type; };
template <> struct __wavecc_shuffled<char> { typedef int type; };
template <> struct __wavecc_shuffled<signed char> { typedef int type; };
template <> struct __wavecc_shuffled<unsigned char> { typedef int type; };
template <> struct __wavecc_shuffled<short> { typedef int type; };
template <> struct __wavecc_shuffled<unsigned short> { typedef int type; };
template <> struct __wavecc_shuffled<char16_t> { typedef int type; };
// clang-format on

#ifndef __HIP__
template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  const unsigned segment = __wavecc_lane() & (32 - width);
  return __wavecc_read_lane(mask, (Result)value, segment | (source & (width - 1)));
}

template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const unsigned lane = __wavecc_lane(), distance = delta & 31, other = lane - distance;
  const Result own = value, moved = __wavecc_read_lane(mask, own, other);
  return (lane & (width - 1)) < distance ? own : moved;
}

template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const unsigned lane = __wavecc_lane(), distance = delta & 31, other = lane + distance;
  const Result own = value, moved = __wavecc_read_lane(mask, own, other);
  return (int)(lane & (width - 1)) < width - (int)distance ? moved : own;
}

// A lane may read from an earlier segment, but never from a later one.
template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = 32) {
  const unsigned lane = __wavecc_lane(), flipped = lane_mask & 31, other = lane ^ flipped;
  const bool is_reachable = (flipped < (unsigned)width) | (other < lane);
  return __wavecc_read_lane(mask, (Result)value, is_reachable ? other : lane);
}
#endif
