// Just enough of CUDA for the host compiler to run a random kernel. It includes no standard header, so that it
// compiles quickly.
#pragma once

#include "tests/fuzz/host_arithmetic.h"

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
unsigned long read_lane(unsigned mask, unsigned long bits, unsigned lane);
unsigned __ballot_sync(unsigned mask, int condition);
unsigned __match_any_sync(unsigned mask, unsigned value);
unsigned __reduce_add_sync(unsigned mask, unsigned value);
unsigned __reduce_max_sync(unsigned mask, unsigned value);
// The rest of this list is in prelude.h for a GPU. This one waits for `threads` threads, none of which may have left.
unsigned count_at_barrier(unsigned id, unsigned threads, bool condition);
inline void meet_block() { __syncthreads(); }
// Called on every trip of a loop that waits, so that the other threads can run.
void spin();

inline int __any_sync(unsigned mask, int condition) { return __ballot_sync(mask, condition) != 0; }
inline int __all_sync(unsigned mask, int condition) { return __ballot_sync(mask, !condition) == 0; }

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned lane, unsigned width = 32) {
  unsigned long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = read_lane(mask, bits, threadIdx.x / width * width + lane % width);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned lanes, unsigned width = 32) {
  return __shfl_sync(mask, value, threadIdx.x ^ lanes, width);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, unsigned width) {
  return __shfl_sync(mask, value, threadIdx.x - (threadIdx.x % width < distance ? 0 : distance), width);
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance, unsigned width) {
  return __shfl_sync(mask, value, threadIdx.x + (threadIdx.x % width + distance >= width ? 0 : distance), width);
}

// A thread is never interrupted elsewhere.
inline void __threadfence() {}
inline void __threadfence_block() {}
template <class T>
struct Exactly {
  using Type = T;
};
#define FUZZ_ATOMIC(name, result)                      \
  template <class T>                                   \
  T name(T* cell, typename Exactly<T>::Type operand) { \
    const T old = *cell;                               \
    *cell = (result);                                  \
    return old;                                        \
  }
FUZZ_ATOMIC(atomicExch, operand)
FUZZ_ATOMIC(atomicAdd, old + operand)
FUZZ_ATOMIC(atomicSub, old - operand)
FUZZ_ATOMIC(atomicAnd, old& operand)
FUZZ_ATOMIC(atomicOr, old | operand)
FUZZ_ATOMIC(atomicXor, old ^ operand)
FUZZ_ATOMIC(atomicMin, min(old, operand))
FUZZ_ATOMIC(atomicMax, max(old, operand))
FUZZ_ATOMIC(atomicInc, old >= operand ? 0 : old + 1)
FUZZ_ATOMIC(atomicDec, old == 0 || old > operand ? operand : old - 1)
template <class T>
T atomicCAS(T* cell, typename Exactly<T>::Type expected, typename Exactly<T>::Type value) {
  return atomicExch(cell, *cell == expected ? value : *cell);
}

// Called on every trip of a loop that might not end. It abandons a program that runs for long, and gives false.
bool spend_step();

struct HostCase {
  void (*kernel)(unsigned* out, const unsigned* in);
  unsigned blocks;
  unsigned threads;
};
extern const HostCase kCases[];
extern const unsigned kCaseCount;
