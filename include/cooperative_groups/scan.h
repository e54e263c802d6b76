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

// Within one warp.
template <class Group, class Value, class Combine>
__device__ Value __scan(const __lane_group<Group>& lanes, Value value, Combine combine) {
  const Group& group = static_cast<const Group&>(lanes);
#pragma unroll
  for (unsigned distance = 1; distance < __widest_warp; distance *= 2) {
    if (distance >= group.size()) break;
    const Value earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(earlier, value);
  }
  return value;
}

template <unsigned Size, class Value, class Combine>
__device__ Value __scan(const __wide_tile<Size>& tile, Value value, Combine combine) {
  const auto warp = tiled_partition<32>(tile);
  value = __scan(warp, value, combine);
  const Value of_warps = __scan(tiled_partition<Size / 32>(tile), tile.__from_each_warp(warp.shfl(value, 31)), combine);
  const Value earlier = warp.shfl(of_warps, warp.meta_group_rank() - 1);
  return warp.meta_group_rank() == 0 ? value : combine(earlier, value);
}

// The value of the member before this one.
template <class Group, class Value>
__device__ Value __previous(const __lane_group<Group>& lanes, Value value) {
  return static_cast<const Group&>(lanes).shfl_up(value, 1);
}

template <unsigned Size, class Value>
__device__ Value __previous(const __wide_tile<Size>& tile, Value value) {
  const auto warp = tiled_partition<32>(tile);
  const Value across = warp.shfl(tile.__from_each_warp(warp.shfl(value, 31)), warp.meta_group_rank() - 1);
  const Value within = warp.shfl_up(value, 1);
  return warp.thread_rank() == 0 ? across : within;
}

template <class Group, class Value, class Combine = plus<Value>>
__device__ Value inclusive_scan(const Group& group, Value value, Combine combine = Combine()) {
  return __scan(group, value, combine);
}

template <class Group, class Value, class Combine = plus<Value>>
__device__ Value exclusive_scan(const Group& group, Value value, Combine combine = Combine()) {
  const Value earlier = __previous(group, __scan(group, value, combine));
  return group.thread_rank() == 0 ? Value() : earlier;
}

// Combines a value into a cuda::atomic or a cuda::atomic_ref, and gives what that held.
template <class Atomic, class Value, class Combine>
__device__ Value __update(Atomic& atomic, Value value, Combine combine) {
  if constexpr (__is_same(Combine, plus<Value>) && !__is_class(Value)) {
    return atomic.fetch_add(value);
  } else {
    auto old = atomic.load();
    while (!atomic.compare_exchange_weak(old, combine(old, value))) continue;
    return old;
  }
}

// The group's last member adds its total to the atomic, and all learn what was there before.
template <class Group, class Atomic, class Value, class Combine>
__device__ Value __update_by_last(const Group& group, Atomic& atomic, Value scanned, Combine combine) {
  Value old = scanned;
  if (group.thread_rank() == group.size() - 1) old = __update(atomic, scanned, combine);
  return group.shfl(old, group.size() - 1);
}

template <class Group, class Atomic, class Value, class Combine = plus<Value>>
__device__ Value inclusive_scan_update(const Group& group, Atomic&& atomic, Value value, Combine combine = Combine()) {
  const Value scanned = __scan(group, value, combine);
  return combine(__update_by_last(group, atomic, scanned, combine), scanned);
}

template <class Group, class Atomic, class Value, class Combine = plus<Value>>
__device__ Value exclusive_scan_update(const Group& group, Atomic&& atomic, Value value, Combine combine = Combine()) {
  const Value scanned = __scan(group, value, combine);
  const Value old = __update_by_last(group, atomic, scanned, combine), earlier = __previous(group, scanned);
  return group.thread_rank() == 0 ? old : combine(old, earlier);
}

}  // namespace __v1
}  // namespace cooperative_groups

#endif
