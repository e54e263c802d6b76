// provides: __shfl_down_sync __shfl_sync __shfl_up_sync __shfl_xor_sync __wavecc_lane __wavecc_read_lane
// Shuffles of any trivially copyable value, within segments of `width` lanes.
__device__ unsigned __wavecc_lane() __WAVECC_OP("lane_id");
__device__ unsigned __wavecc_read_lane(unsigned value, unsigned lane) __WAVECC_OP("shuffle");
__device__ int __wavecc_read_lane(int value, unsigned lane) __WAVECC_OP("shuffle");

__device__ inline float __wavecc_read_lane(float value, unsigned lane) {
  return __builtin_bit_cast(float, __wavecc_read_lane(__builtin_bit_cast(unsigned, value), lane));
}

template <class T>
__device__ T __wavecc_read_lane(T value, unsigned lane) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned index = 0; index < (sizeof(T) + 3) / 4; ++index) words[index] = __wavecc_read_lane(words[index], lane);
  memcpy(&value, words, sizeof(T));
  return value;
}

template <class T>
__device__ T __shfl_sync(unsigned, T value, int source, int width = 32) {
  const unsigned segment = __wavecc_lane() & (32 - width);
  return __wavecc_read_lane(value, segment | (source & (width - 1)));
}

template <class T>
__device__ T __shfl_up_sync(unsigned, T value, unsigned delta, int width = 32) {
  const unsigned lane = __wavecc_lane(), distance = delta & 31, other = lane - distance;
  const T moved = __wavecc_read_lane(value, other);
  return (lane & (width - 1)) < distance ? value : moved;
}

template <class T>
__device__ T __shfl_down_sync(unsigned, T value, unsigned delta, int width = 32) {
  const unsigned lane = __wavecc_lane(), distance = delta & 31, other = lane + distance;
  const T moved = __wavecc_read_lane(value, other);
  return (int)(lane & (width - 1)) < width - (int)distance ? moved : value;
}

// A lane may read from an earlier segment, but never from a later one.
template <class T>
__device__ T __shfl_xor_sync(unsigned, T value, int lane_mask, int width = 32) {
  const unsigned lane = __wavecc_lane(), flipped = lane_mask & 31, other = lane ^ flipped;
  const bool is_reachable = (flipped < (unsigned)width) | (other < lane);
  return __wavecc_read_lane(value, is_reachable ? other : lane);
}
