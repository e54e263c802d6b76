// provides: __syncthreads_and __syncthreads_count __syncthreads_or
// Barriers that also combine a predicate over the block.
__device__ inline int __syncthreads_count(int predicate) {
  __shared__ unsigned __wavecc_count;  // By its name, the compiler does not charge it to the program.
  const bool leads_warp = __wavecc_lane() == __wavecc_trailing_zeros(__wavecc_ballot(true));
  const unsigned in_warp = __popc(__wavecc_ballot(predicate != 0));
  __syncthreads();  // Everyone has read the previous count.
  if (leads_warp) atomicExch_block(&__wavecc_count, 0u);
  __syncthreads();
  if (leads_warp) atomicAdd_block(&__wavecc_count, in_warp);
  __syncthreads();
  return __wavecc_count;
}
__device__ inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__device__ inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
