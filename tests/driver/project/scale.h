#pragma once

int run_scale(int factor);
int run_kernel(int value);

#ifdef __CUDACC__
extern __constant__ int scale_factor;
__device__ int scale(int value);
#endif
