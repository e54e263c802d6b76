// A block that is no multiple of a warp and has two dimensions; masks shrink as lanes leave a loop by goto.
#include <cstdio>
__global__ void run(int* out) {
  __shared__ int tile[70];
  const int id = threadIdx.y * 7 + threadIdx.x, lane = id % 32;
  unsigned mask = id < 64 ? ~0u : 0x3f;
  int value = id;
  for (int trip = 0;; ++trip) {
    const bool stays = (id * 7 + 3) % 6 > trip;
    const unsigned staying = __ballot_sync(mask, stays);
    if (!stays) goto done;
    mask = staying;
    if (lane & 1 || trip == 2) value += __shfl_sync(mask, value, __ffs(mask) - 1);
    else value -= __shfl_sync(mask, value * 3, 31 - __clz(mask));
  }
done:
  tile[id] = value;
  if (id % 9 == 4) return;
  __syncthreads();
  out[id] = tile[(id + 13) % 70] + __syncthreads_count(value > 40);
}
int main() {
  int* out;
  cudaMallocManaged(&out, 70 * sizeof(int));
  cudaMemset(out, 0, 70 * sizeof(int));
  run<<<1, dim3(7, 10)>>>(out);
  printf("status %d\n", cudaDeviceSynchronize());
  for (int i = 0; i < 70; ++i) printf("%d%c", out[i], i % 10 == 9 ? '\n' : ' ');
}
