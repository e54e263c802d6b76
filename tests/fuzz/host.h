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

void __syncthreads();
// The whole block must call these together.
unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lanes);
unsigned __shfl_up_sync(unsigned mask, unsigned value, unsigned distance, unsigned width);
unsigned __shfl_down_sync(unsigned mask, unsigned value, unsigned distance, unsigned width);
unsigned __ballot_sync(unsigned mask, int condition);

inline void atomicAdd(unsigned* total, unsigned value) { *total += value; }
inline void atomicXor(unsigned* total, unsigned value) { *total ^= value; }

// Called on every trip of a loop that might not end. It abandons a program that runs for long, and gives false.
bool spend_step();

struct HostCase {
  void (*kernel)(unsigned* out, const unsigned* in);
  unsigned blocks;
  unsigned threads;
};
extern const HostCase kCases[];
extern const unsigned kCaseCount;
