// provides: __activemask __all __all_sync __any __any_sync __ballot __ballot_sync __syncwarp __uni_sync __wavecc_ballot
// Votes within a warp. The lanes of a wave run in step, so a mask only selects lanes.
__device__ unsigned __wavecc_ballot(bool predicate) __WAVECC_OP("ballot");
__device__ unsigned __wavecc_ballot_to_mask(bool predicate) __WAVECC_OP("ballot", 1);
__device__ void __wavecc_warp_barrier() __WAVECC_OP("warp_barrier");

__device__ inline void __syncwarp(unsigned = ~0u) { __wavecc_warp_barrier(); }
__device__ inline unsigned __activemask() { return __wavecc_ballot(true); }
__device__ inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return __wavecc_ballot_to_mask(predicate != 0) & mask;
}
__device__ inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__device__ inline int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
__device__ inline int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}

__device__ inline unsigned __ballot(int predicate) { return __wavecc_ballot(predicate != 0); }
__device__ inline int __any(int predicate) { return __ballot(predicate) != 0; }
__device__ inline int __all(int predicate) { return __ballot(!predicate) == 0; }
