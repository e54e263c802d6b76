// What the threads of a warp or a block compute together. The order is fixed, so results repeat.
#pragma once

#include "runtime/numerics/launch.cuh"
#include "runtime/numerics/numbers.cuh"

namespace wavecc::numerics {

template <typename T>
__device__ T from_lane(T value, int lane) {
  return __shfl_sync(kWholeWarp, value, lane);
}

template <typename Real>
__device__ Complex<Real> from_lane(Complex<Real> value, int lane) {
  return {from_lane(value.x, lane), from_lane(value.y, lane)};
}

template <typename T>
__device__ T from_partner(T value, int difference) {
  return __shfl_xor_sync(kWholeWarp, value, difference);
}

template <typename Real>
__device__ Complex<Real> from_partner(Complex<Real> value, int difference) {
  return {from_partner(value.x, difference), from_partner(value.y, difference)};
}

struct Add {
  template <typename T>
  __device__ T operator()(T left, T right) const {
    return left + right;
  }
};

// Every lane gets the result.
template <typename T, typename Merge = Add>
__device__ T merge_in_warp(T value, Merge merge = {}) {
#pragma unroll
  for (int difference = 1; difference < kWarpLanes; difference *= 2)
    value = merge(value, from_partner(value, difference));
  return value;
}

// Every thread gets the result. The block is of whole warps, and what it wrote before is visible after.
template <typename T, typename Merge = Add>
__device__ T merge_in_block(T value, Merge merge = {}) {
  __shared__ T parts[kWarpLanes];
  value = merge_in_warp(value, merge);
  if (threadIdx.x % kWarpLanes == 0) parts[threadIdx.x / kWarpLanes] = value;
  __syncthreads();
  value = parts[0];
  for (unsigned warp = 1; warp < blockDim.x / kWarpLanes; ++warp) value = merge(value, parts[warp]);
  __syncthreads();
  return value;
}

// Whole warps for `count` items, up to a full block.
inline unsigned threads_for(int count) {
  return std::clamp<long long>(divide_up(count, kWarpLanes) * kWarpLanes, kWarpLanes, kBlock);
}

}  // namespace wavecc::numerics
