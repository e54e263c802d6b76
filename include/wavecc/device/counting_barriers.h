// provides: __syncthreads_and __syncthreads_count __syncthreads_or
// Barriers that also combine a predicate over the block.
__device__ void __wavecc_store_for_block(unsigned* address, unsigned value) __WAVECC_OP("atomic_store", 1);

// Gives the block a word that is zero. The caller may change it, and must read it after one more barrier.
__device__ inline unsigned* __wavecc_start_tally() {
  __shared__ unsigned __wavecc_count;  // By its name, the compiler does not charge it to the program.
  __syncthreads();                     // Everyone has read the previous count.
  __wavecc_store_for_block(&__wavecc_count, 0);
  __syncthreads();
  return &__wavecc_count;
}
__device__ inline int __syncthreads_count(int predicate) {
  unsigned* count = __wavecc_start_tally();
  if (predicate) atomicAdd_block(count, 1u);
  __syncthreads();
  return *count;
}
__device__ inline int __syncthreads_or(int predicate) {
  unsigned* flag = __wavecc_start_tally();
  if (predicate) __wavecc_store_for_block(flag, 1);
  __syncthreads();
  return *flag != 0;
}
__device__ inline int __syncthreads_and(int predicate) { return !__syncthreads_or(!predicate); }
