// As much of HIP as the kernels need under clang, on its own builtins. The rules are those of HIP's manual.
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __noinline__ __attribute__((noinline))
#define __forceinline__ inline __attribute__((always_inline))
#define warpSize ((int)__builtin_amdgcn_wavefrontsize())

typedef unsigned long long Lanes;

__device__ inline void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__device__ inline unsigned __lane_id() { return __builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0)); }
__device__ inline Lanes __ballot(int holds) { return __builtin_amdgcn_ballot_w64(holds != 0); }
__device__ inline Lanes __activemask() { return __ballot(1); }
__device__ inline Lanes __lanemask_lt() { return (1ull << __lane_id()) - 1; }
__device__ inline int __any(int holds) { return __ballot(holds) != 0; }
__device__ inline int __all(int holds) { return __ballot(!holds) == 0; }
__device__ inline int __popcll(Lanes lanes) { return __builtin_popcountll(lanes); }
__device__ inline Lanes __ballot_sync(Lanes mask, int holds) { return __ballot(holds) & mask; }

template <class T>
__device__ T from_lane(T value, int lane) {
  int words[sizeof(T) / 4];
  __builtin_memcpy(words, &value, sizeof value);
  for (int& word : words) word = __builtin_amdgcn_ds_bpermute(4 * lane, word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}
template <class T>
__device__ T __shfl(T value, int source, int width = warpSize) {
  return from_lane(value, __lane_id() / width * width + (source & (width - 1)));
}
template <class T>
__device__ T __shfl_up(T value, unsigned delta, int width = warpSize) {
  return from_lane(value, __lane_id() - (__lane_id() % width >= delta ? delta : 0));
}
template <class T>
__device__ T __shfl_down(T value, unsigned delta, int width = warpSize) {
  return from_lane(value, __lane_id() + (__lane_id() % width + delta < width ? delta : 0));
}
template <class T>
__device__ T __shfl_xor(T value, int flipped, int width = warpSize) {
  const unsigned own = __lane_id(), other = own ^ flipped;
  return from_lane(value, other / width > own / width ? own : other);
}
template <class T>
__device__ T __shfl_down_sync(Lanes, T value, unsigned delta) {
  return __shfl_down(value, delta);
}
__device__ inline Lanes __match_any(unsigned value) {
  Lanes peers = 0;
  for (int lane = 0; lane < warpSize; ++lane) peers |= Lanes(from_lane(value, lane) == value) << lane;
  return peers;
}
__device__ inline unsigned __reduce_add_sync(Lanes mask, unsigned value) {
  unsigned sum = 0;
  for (int lane = 0; lane < warpSize; ++lane) {
    const unsigned other = from_lane(value, lane);
    sum += mask >> lane & 1 ? other : 0;
  }
  return sum;
}
