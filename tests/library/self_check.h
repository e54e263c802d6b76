// For programs that check themselves: EXPECT works in kernels and on the host, and main ends with verdict().
#pragma once

#include <cstdio>

__device__ int device_failures, device_checks;
static int host_failures;

__host__ __device__ inline void record(bool holds, int line) {
#ifdef __CUDA_ARCH__
  device_checks = 1;
  if (!holds) atomicMax(&device_failures, line);
#else
  if (!holds) host_failures = line;
#endif
}
#define EXPECT(...) record(__VA_ARGS__, __LINE__)

inline int verdict() {
  int failed_line = 0, has_checked = 0;
  EXPECT(cudaGetLastError() == cudaSuccess);
  EXPECT(cudaMemcpyFromSymbol(&failed_line, device_failures, sizeof failed_line) == cudaSuccess);
  EXPECT(cudaMemcpyFromSymbol(&has_checked, device_checks, sizeof has_checked) == cudaSuccess && has_checked);
  if (failed_line == 0) failed_line = host_failures;
  if (failed_line != 0) return printf("the check on line %d failed\n", failed_line);
  puts("all checks hold");
  return 0;
}
