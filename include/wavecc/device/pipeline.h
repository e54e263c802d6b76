// provides: __pipeline_arrive_on __pipeline_commit __pipeline_memcpy_async __pipeline_wait_prior
// The primitives for asynchronous copies into shared memory. A copy finishes at once, so there is nothing to wait for.
__device__ inline void __pipeline_memcpy_async(void* to, const void* from, unsigned long bytes,
                                               unsigned long zeros = 0) {
  memcpy((unsigned*)to, (const unsigned*)from, bytes - zeros);
  memset((char*)to + (bytes - zeros), 0, zeros);
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_arrive_on(unsigned long*) {}
__device__ inline void __pipeline_wait_prior(unsigned long) {}
