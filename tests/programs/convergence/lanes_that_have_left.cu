// What shuffles, votes and matches give when lanes of their masks have returned.
#include "../show.h"

__global__ void read(int live) {
  int t = threadIdx.x, value = out[t] + t * 7 + 1000, all;
  if (t % 32 >= live) return;
  out[t] = __shfl_down_sync(~0u, value, 4);
  out[64 + t] = __shfl_sync(~0u, value, 20);
  out[128 + t] = __shfl_xor_sync(~0u, value, 16) + __shfl_xor_sync(~0u, value, 2) + __shfl_xor_sync(~0u, value, 8);
  out[192 + t] = __match_all_sync(~0u, value / 100000, &all) + all;
  out[256 + t] = __reduce_add_sync(~0u, value) + __all_sync(~0u, value > 0);
}

int main() {
  for (int live : {6, 19, 22}) {
    read<<<1, 64>>>(live);
    show("read", 320);
  }
}
