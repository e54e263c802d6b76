// `threadIdx.x < 32` parts no warp if rows are whole warps. In other shapes it does, and the arms' shuffles meet.
#include "../show.h"

__global__ void exchange() {
  int rank = threadIdx.y * blockDim.x + threadIdx.x;
  if (threadIdx.x < 32) out[rank] = __shfl_xor_sync(~0u, rank * 3, 16) + 1;
  else out[rank] = __shfl_xor_sync(~0u, rank * rank, 16) * 2;
}

__global__ void rows(int trips) {
  int rank = threadIdx.y * blockDim.x + threadIdx.x, value = rank;
  if (threadIdx.y % 2 == 0) {
    for (int trip = 0; trip < trips; ++trip) value += __shfl_xor_sync(~0u, value, 16);
  } else {
    for (int trip = 0; trip < trips; ++trip) value ^= __shfl_xor_sync(~0u, value + trip, 16);
  }
  out[rank] = value;
}

int main() {
  for (dim3 block : {dim3(64, 2), dim3(48, 2), dim3(16, 8)}) {
    exchange<<<1, block>>>();
    show("exchange", 128);
    rows<<<1, block>>>(3);
    show("rows", 128);
  }
}
