// provides: __activemask __all __all_sync __any __any_sync __ballot __ballot_sync __syncwarp __uni_sync
// provides: __wavecc_aligned_sync __wavecc_ballot __wavecc_ballot_sync __wavecc_warp_sync
// Votes within a warp.
__device__ unsigned __wavecc_ballot(bool predicate) __WAVECC_OP("ballot");
__device__ unsigned __wavecc_ballot_sync(unsigned mask, bool predicate) __WAVECC_OP("ballot_sync");
__device__ void __wavecc_warp_sync(unsigned mask) __WAVECC_OP("warp_sync");
// For where the whole warp is sure to run the same call.
__device__ void __wavecc_aligned_sync(unsigned mask) __WAVECC_OP("warp_sync", 1);

#ifndef __HIP__
__device__ inline void __syncwarp(unsigned mask = ~0u) { __wavecc_warp_sync(mask); }
__device__ inline unsigned __activemask() { return __wavecc_ballot(true); }
__device__ inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return __wavecc_ballot_sync(mask, predicate != 0) & mask;
}
__device__ inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__device__ inline int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
__device__ inline int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}

__device__ inline unsigned __ballot(int predicate) { return __wavecc_ballot(predicate != 0); }
__device__ inline int __any(int predicate) { return __ballot(predicate) != 0; }
__device__ inline int __all(int predicate) { return __ballot(!predicate) == 0; }
#endif
