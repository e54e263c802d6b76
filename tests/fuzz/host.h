// Just enough of CUDA for the host compiler to run a random kernel. It includes nothing, so that it compiles quickly.
#pragma once

#define __device__
#define __global__
#define __noinline__
#define __launch_bounds__(threads)
#define __shared__ static

struct Coordinate {
  unsigned x;
};
extern Coordinate threadIdx;
extern Coordinate blockIdx;
extern Coordinate blockDim;

// Each waits for the live threads that it names. A shuffle from a lane that is not there gives 0.
void __syncthreads();
int __syncthreads_count(int condition);
void __syncwarp(unsigned mask);
unsigned __shfl_sync(unsigned mask, unsigned value, int lane);
unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lanes);
unsigned __shfl_up_sync(unsigned mask, unsigned value, unsigned distance, unsigned width);
unsigned __shfl_down_sync(unsigned mask, unsigned value, unsigned distance, unsigned width);
unsigned __ballot_sync(unsigned mask, int condition);
unsigned __match_any_sync(unsigned mask, unsigned value);
unsigned __reduce_add_sync(unsigned mask, unsigned value);
unsigned __reduce_max_sync(unsigned mask, unsigned value);
// The rest of this list is in prelude.h for a GPU. This one waits for `threads` threads, none of which may have left.
unsigned count_at_barrier(unsigned id, unsigned threads, bool condition);
inline void meet_block() { __syncthreads(); }
// Called on every trip of a loop that waits, so that the other threads can run.
void spin();

// A thread is never interrupted elsewhere.
inline void __threadfence() {}
inline void __threadfence_block() {}
inline unsigned atomicExch(unsigned* word, unsigned value) {
  const unsigned old = *word;
  *word = value;
  return old;
}
inline unsigned atomicAdd(unsigned* total, unsigned value) { return atomicExch(total, *total + value); }
inline unsigned atomicXor(unsigned* total, unsigned value) { return atomicExch(total, *total ^ value); }
inline unsigned atomicCAS(unsigned* word, unsigned expected, unsigned value) {
  return atomicExch(word, *word == expected ? value : *word);
}
inline int __ffs(unsigned bits) { return __builtin_ffs(static_cast<int>(bits)); }

// Called on every trip of a loop that might not end. It abandons a program that runs for long, and gives false.
bool spend_step();

struct HostCase {
  void (*kernel)(unsigned* out, const unsigned* in);
  unsigned blocks;
  unsigned threads;
};
extern const HostCase kCases[];
extern const unsigned kCaseCount;
