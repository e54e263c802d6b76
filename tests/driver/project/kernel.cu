// Calls a device function, and reads a device variable, that scale.cu defines.
#include "scale.h"

static __device__ int result;

static __global__ void compute() { result += scale_factor; }

template <typename T>
__global__ void apply(T value) {
  result = scale(value);
}

int run_kernel(int value) {
  apply<<<1, 1>>>(value);
  compute<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, result, sizeof value);
  return value;
}
