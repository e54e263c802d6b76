// One program of CUDA, HIP, C and assembly, whose parts share memory and a stream.
#include <hip/hip_runtime.h>

#include "check.h"

void count_in_hip(int4* counts, hipStream_t stream);
extern "C" int lanes_seen_from_c(void);
extern "C" __global__ void scale_by_hand(int* values, float factor, int addend);

__global__ void count(int4* counts) { counts->x = __popc(__ballot_sync(~0u, 1)) + 100 * warpSize; }

int main() {
  cudaStream_t stream;
  int4 *counts, got;
  CALL(cudaStreamCreate(&stream));
  CALL(hipMalloc(&counts, sizeof *counts));
  CALL(hipMemsetAsync(counts, 0, sizeof *counts, stream));
  count<<<1, 64, 0, stream>>>(counts);
  count_in_hip(counts, stream);
  scale_by_hand<<<1, 4, 0, stream>>>(&counts->x, 2, 5);
  int addend = -1;
  float factor = 1;
  void* arguments[] = {&counts, &factor, &addend};
  CALL(hipLaunchKernel((const void*)scale_by_hand, 1, 3, arguments, 0, stream));
  CALL(hipMemcpyWithStream(&got, counts, sizeof got, hipMemcpyDeviceToHost, stream));
  CHECK(got == make_int4(3232, 6464, 0, 0) * 2 + make_int4(4, 4, 4, 5));
  CHECK(lanes_seen_from_c() == 64);
  return FINISH();
}
