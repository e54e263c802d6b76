// Prefix sums and other scans over a tile or a coalesced group, and the operators that they and reduce take.
#pragma once

#include "../cooperative_groups.h"
#if defined(__CUDACC__) || defined(__HIP__)

namespace cooperative_groups {
namespace __v1 {

#define __WAVECC_COMBINER(name, combination)                                           \
  template <class Value>                                                               \
  struct name {                                                                        \
    __device__ Value operator()(Value left, Value right) const { return combination; } \
  };
__WAVECC_COMBINER(plus, (left + right))
__WAVECC_COMBINER(less, (right < left ? right : left))
__WAVECC_COMBINER(greater, (left < right ? right : left))
__WAVECC_COMBINER(bit_and, (left & right))
__WAVECC_COMBINER(bit_or, (left | right))
__WAVECC_COMBINER(bit_xor, (left ^ right))
#undef __WAVECC_COMBINER

template <class Group, class Value, class Combine = plus<Value>>
__device__ Value inclusive_scan(const Group& group, Value value, Combine combine = Combine()) {
#pragma unroll
  for (unsigned distance = 1; distance < __widest_warp; distance *= 2) {
    if (distance >= group.size()) break;
    const Value earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(earlier, value);
  }
  return value;
}

template <class Group, class Value, class Combine = plus<Value>>
__device__ Value exclusive_scan(const Group& group, Value value, Combine combine = Combine()) {
  const Value earlier = group.shfl_up(cooperative_groups::inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? Value() : earlier;
}

}  // namespace __v1
}  // namespace cooperative_groups

#endif
