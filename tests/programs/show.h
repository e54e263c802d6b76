// An array for the results of kernels, and a line that sums it up.
#pragma once

#include <cstdio>

__device__ int out[1024];

static void show(const char* name, int count) {
  int host[1024] = {}, zeros[1024] = {};
  int status = cudaDeviceSynchronize();
  cudaMemcpyFromSymbol(host, out, sizeof host);
  cudaMemcpyToSymbol(out, zeros, sizeof zeros);
  unsigned hash = 0;
  for (int i = 0; i < count; ++i) hash = hash * 31 + host[i];
  printf("%s: status %d first %d last %d hash %u\n", name, status, host[0], host[count - 1], hash);
}
