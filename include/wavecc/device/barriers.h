// provides: __barrier_sync __barrier_sync_count __mbarrier_arrive __mbarrier_arrive_and_drop __mbarrier_init
// provides: __mbarrier_inval __mbarrier_test_wait __mbarrier_test_wait_parity __mbarrier_token_pending_count
// provides: __mbarrier_try_wait __mbarrier_try_wait_parity
// Barriers that are named by a number, and those that lie in shared memory.
__device__ inline void __barrier_sync(unsigned id) { asm volatile("barrier.sync %0;" ::"r"(id) : "memory"); }
__device__ inline void __barrier_sync_count(unsigned id, unsigned threads) {
  asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

__device__ inline void __mbarrier_init(unsigned long* barrier, unsigned expected) {
  asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(expected) : "memory");
}
__device__ inline void __mbarrier_inval(unsigned long* barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" ::"l"(barrier) : "memory");
}
__device__ inline unsigned long __mbarrier_arrive(unsigned long* barrier) {
  unsigned long token;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}
__device__ inline unsigned long __mbarrier_arrive_and_drop(unsigned long* barrier) {
  unsigned long token;
  asm volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}
__device__ inline bool __mbarrier_test_wait(unsigned long* barrier, unsigned long token) {
  unsigned is_over;
  asm volatile("{ .reg .pred over; mbarrier.test_wait.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
               : "=r"(is_over)
               : "l"(barrier), "l"(token)
               : "memory");
  return is_over != 0;
}
__device__ inline bool __mbarrier_test_wait_parity(unsigned long* barrier, bool parity) {
  unsigned is_over;
  asm volatile("{ .reg .pred over; mbarrier.test_wait.parity.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
               : "=r"(is_over)
               : "l"(barrier), "r"((unsigned)parity)
               : "memory");
  return is_over != 0;
}
__device__ inline unsigned __mbarrier_token_pending_count(unsigned long token) {
  unsigned count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}

// The time is only a hint, so these may give up at once.
__device__ inline bool __mbarrier_try_wait(unsigned long* barrier, unsigned long token, unsigned) {
  return __mbarrier_test_wait(barrier, token);
}
__device__ inline bool __mbarrier_try_wait_parity(unsigned long* barrier, bool parity, unsigned) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
