// Scans over a logical warp.
#pragma once

#include "../thread/thread_operators.cuh"

namespace cub {

template <class Value, int Lanes = 32>
class WarpScan {
 public:
  struct TempStorage {};

  __device__ explicit WarpScan(TempStorage&) {}

  __device__ Value Broadcast(Value value, unsigned lane) {
    return __shfl_sync(__logical_lanes<Lanes>(), value, __wavecc_lane() - __logical_lane<Lanes>() + lane);
  }

  template <class Combine>
  __device__ void InclusiveScan(Value input, Value& output, Combine combine) {
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      const Value earlier = __shfl_up_sync(__logical_lanes<Lanes>(), input, distance);
      if (__logical_lane<Lanes>() >= distance) input = combine(earlier, input);
    }
    output = input;
  }
  template <class Combine>
  __device__ void InclusiveScan(Value input, Value& output, Combine combine, Value& total) {
    InclusiveScan(input, output, combine);
    total = Broadcast(output, Lanes - 1);
  }

  // Without an initial value, the first lane's exclusive result is undefined.
  template <class Combine>
  __device__ void Scan(Value input, Value& inclusive, Value& exclusive, Combine combine) {
    InclusiveScan(input, inclusive, combine);
    exclusive = __shfl_up_sync(__logical_lanes<Lanes>(), inclusive, 1);
  }
  template <class Combine>
  __device__ void Scan(Value input, Value& inclusive, Value& exclusive, Value initial, Combine combine) {
    Scan(input, inclusive, exclusive, combine);
    inclusive = combine(initial, inclusive);
    exclusive = __logical_lane<Lanes>() == 0 ? initial : combine(initial, exclusive);
  }

  template <class Combine>
  __device__ void ExclusiveScan(Value input, Value& output, Combine combine) {
    Scan(input, input, output, combine);
  }
  template <class Combine>
  __device__ void ExclusiveScan(Value input, Value& output, Combine combine, Value& total) {
    Scan(input, input, output, combine);
    total = Broadcast(input, Lanes - 1);
  }
  template <class Combine>
  __device__ void ExclusiveScan(Value input, Value& output, Value initial, Combine combine) {
    Scan(input, input, output, initial, combine);
  }
  template <class Combine>
  __device__ void ExclusiveScan(Value input, Value& output, Value initial, Combine combine, Value& total) {
    ExclusiveScan(input, output, combine, total);
    output = __logical_lane<Lanes>() == 0 ? initial : combine(initial, output);
  }

  __device__ void InclusiveSum(Value input, Value& output) { InclusiveScan(input, output, Sum()); }
  __device__ void InclusiveSum(Value input, Value& output, Value& total) { InclusiveScan(input, output, Sum(), total); }
  __device__ void ExclusiveSum(Value input, Value& output) { ExclusiveScan(input, output, Value(), Sum()); }
  __device__ void ExclusiveSum(Value input, Value& output, Value& total) {
    ExclusiveScan(input, output, Value(), Sum(), total);
  }
};

}  // namespace cub
