// Plain C++ that uses the runtime's header and both CUDA files.
#include <cuda_runtime.h>

#include <cstdio>

#include "scale.h"

int main() {
  const int first = run_scale(6);
  std::printf("%d %d\n", first, run_kernel(7));
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
