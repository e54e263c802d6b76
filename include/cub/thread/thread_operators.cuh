// CUB's binary operators and small types.
#pragma once

namespace cub {

template <class Key, class Value>
struct KeyValuePair {
  Key key;
  Value value;

  KeyValuePair() = default;
  __host__ __device__ KeyValuePair(const Key& first, const Value& second) : key(first), value(second) {}
};

// Room for a value, with no constructor to run, as a __shared__ variable needs.
template <class Value>
struct Uninitialized {
  alignas(Value) unsigned char bytes[sizeof(Value)];

  __host__ __device__ Value& Alias() { return *reinterpret_cast<Value*>(bytes); }
};

#define __WAVECC_CUB_OPERATOR(name, result)                                             \
  struct name {                                                                         \
    template <class Value>                                                              \
    __host__ __device__ Value operator()(const Value& left, const Value& right) const { \
      return result;                                                                    \
    }                                                                                   \
  };
__WAVECC_CUB_OPERATOR(Sum, left + right)
__WAVECC_CUB_OPERATOR(Min, right < left ? right : left)
__WAVECC_CUB_OPERATOR(Max, left < right ? right : left)
__WAVECC_CUB_OPERATOR(ArgMin,
                      right.value < left.value || (right.value == left.value && right.key < left.key) ? right : left)
__WAVECC_CUB_OPERATOR(ArgMax,
                      left.value < right.value || (right.value == left.value && right.key < left.key) ? right : left)
#undef __WAVECC_CUB_OPERATOR

// Where a thread stands in a block whose shape is known when compiling.
template <int Width, int Height, int Depth>
struct __block_shape {
  enum { kThreads = Width * Height * Depth, kWarps = (kThreads + 31) / 32 };

  __device__ static int rank() {
    return ((Depth == 1 ? 0 : threadIdx.z * Height) + (Height == 1 ? 0 : threadIdx.y)) * Width + threadIdx.x;
  }
};

// A thread's place in a logical warp. One whose size is no power of two is alone in its warp.
template <int Lanes>
__device__ int __logical_lane() {
  return (Lanes & (Lanes - 1)) == 0 ? __wavecc_lane() % Lanes : __wavecc_lane();
}

// The mask of that warp. The lanes beyond one that is alone may take part or not.
template <int Lanes>
__device__ unsigned __logical_lanes() {
  return (Lanes & (Lanes - 1)) == 0 ? __wavecc_tile_lanes(Lanes) : ~0u >> (32 - Lanes);
}

}  // namespace cub
