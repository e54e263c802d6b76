// HIP's warp functions, over the whole wave.
#include "frame.h"

KERNEL(votes) {
  t.put(warpSize), t.put(__lane_id()), t.put(__lanemask_lt());
  t.put(__ballot(t.b >> 9 & 1)), t.put(__any(t.id == 40)), t.put(__all(t.id != 100));
  t.put(__ballot_sync(~0ull, t.c >> 9 & 1)), t.put(__match_any(t.b >> 29)), t.put(__reduce_add_sync(~0ull, t.a));
  if (t.c >> 20 & 1) t.put(__activemask()), t.put(__popcll(__ballot(t.b >> 8 & 1) & __lanemask_lt()));
  for (unsigned trip = 0; trip < t.b >> 30; ++trip) t.put(__ballot(t.a >> trip & 1));
  if (t.id % 3 == 0) t.put(__reduce_add_sync(__activemask(), t.a));
}

KERNEL(shuffles) {
  t.put(__shfl(t.a, 0)), t.put(__shfl(t.a, 47)), t.put(__shfl(t.a, (int)t.b)), t.put(__shfl(t.a * 0.5, 3, 16));
  t.put(__shfl(t.a, __lane_id() & ~3)), t.put(__shfl(t.a, (__lane_id() & 28) | 1));
#pragma unroll
  for (int distance = 1; distance < 64; distance *= 2) {
    t.put(__shfl_up(t.a, distance)), t.put(__shfl_down(t.a, distance)), t.put(__shfl_xor(t.a, distance));
    t.put(__shfl_up(t.a, distance, 8)), t.put(__shfl_down(t.a, distance, 32)), t.put(__shfl_xor(t.a, distance, 16));
  }
  t.put(__shfl_down(t.a, 48)), t.put(__shfl_xor(t.a, 19)), t.put(__shfl_down(t.a, t.b >> 26)), t.put(__shfl_xor(t.a, t.b >> 26));
  unsigned long long sum = t.a;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(~0ull, sum, distance);
  t.put(sum);
}

// Under CUDA's rules the other lanes would not wait for the one that spins.
KERNEL(lockstep) {
  __shared__ volatile unsigned flag;
  if (t.id == 0) flag = 0;
  __syncthreads();
  if (t.id == 127) __atomic_store_n(&flag, 7, __ATOMIC_RELAXED);
  unsigned seen = 0;
  if (t.id == 0)
    while (seen == 0) seen = __atomic_load_n(&flag, __ATOMIC_RELAXED);
  t.put(1), t.put(__shfl(seen, 0));
}
