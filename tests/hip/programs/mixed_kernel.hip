#include <hip/hip_runtime.h>

__global__ void count_lanes(int4* counts) {
  __shared__ char each[warpSize];
  counts->y = __popcll(__ballot(1)) + 100 * sizeof each;
}

void count_in_hip(int4* counts, hipStream_t stream) { count_lanes<<<1, 64, 0, stream>>>(counts); }
