// Device code for kernel.cu to link with. Its private names are the same as that file's.
#include "scale.h"

__constant__ int scale_factor = 1;
static __device__ int result = 100;

__device__ int scale(int value) { return value * scale_factor; }

static __global__ void compute() { result += scale(1); }

int run_scale(int factor) {
  cudaMemcpyToSymbol(scale_factor, &factor, sizeof factor);
  compute<<<1, 1>>>();
  cudaMemcpyFromSymbol(&factor, result, sizeof factor);
  return factor;
}
