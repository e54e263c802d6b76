// Reduction over a logical warp, in order. The result is valid in its first lane.
#pragma once

#include "../thread/thread_operators.cuh"

namespace cub {

template <class Value, int Lanes = 32>
class WarpReduce {
 public:
  struct TempStorage {};

  __device__ explicit WarpReduce(TempStorage&) {}

  template <class Combine>
  __device__ Value Reduce(Value value, Combine combine, int valid = Lanes) {
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      // Only lanes at multiples of twice the distance matter from here on, and for them this is the next one.
      const Value later = __shfl_xor_sync(__logical_lanes<Lanes>(), value, distance);
      if (valid >= 32 || (__logical_lane<Lanes>() | distance) < (valid < Lanes ? valid : Lanes)) {
        value = combine(value, later);
      }
    }
    return value;
  }

  __device__ Value Sum(Value value, int valid = Lanes) { return Reduce(value, cub::Sum(), valid); }
  __device__ Value Min(Value value, int valid = Lanes) { return Reduce(value, cub::Min(), valid); }
  __device__ Value Max(Value value, int valid = Lanes) { return Reduce(value, cub::Max(), valid); }
};

}  // namespace cub
