// Reduction over a tile or a coalesced group. Every member gets the result.
#pragma once

#include "scan.h"
#if defined(__CUDACC__) || defined(__HIP__)

namespace cooperative_groups {
namespace __v1 {

template <unsigned Size, class Value, class Combine>
__device__ Value reduce(const __warp_tile<Size>& tile, Value value, Combine combine) {
#pragma unroll
  for (unsigned distance = Size / 2; distance != 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

template <unsigned Size, class Value, class Combine>
__device__ Value reduce(const __wide_tile<Size>& tile, Value value, Combine combine) {
  const Value of_warp = cooperative_groups::reduce(tiled_partition<32>(tile), value, combine);
  return cooperative_groups::reduce(tiled_partition<Size / 32>(tile), tile.__from_each_warp(of_warp), combine);
}

template <class Value, class Combine>
__device__ Value reduce(const coalesced_group& group, Value value, Combine combine) {
  return group.shfl(cooperative_groups::inclusive_scan(group, value, combine), group.size() - 1);
}

// These finish at once.
template <class Group, class Atomic, class Value, class Combine>
__device__ void reduce_update_async(const Group& group, Atomic&& atomic, Value value, Combine combine) {
  const Value total = cooperative_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0) __update(atomic, total, combine);
}

template <class Group, class Atomic, class Value, class Combine>
__device__ auto reduce_store_async(const Group& group, Atomic&& atomic, Value value, Combine combine)
    -> decltype(atomic.store(value)) {
  const Value total = cooperative_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0) atomic.store(total);
}

template <class Group, class Result, class Value, class Combine>
__device__ void reduce_store_async(const Group& group, Result* result, Value value, Combine combine) {
  const Value total = cooperative_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0) *result = total;
}

}  // namespace __v1
}  // namespace cooperative_groups

#endif
