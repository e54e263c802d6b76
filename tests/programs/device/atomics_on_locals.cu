// An atomic through a generic pointer works on a thread's own variable, whatever the other lanes point to.
#include <cstdio>

constexpr int kThreads = 64;
constexpr int kResults = 10;

struct Cells {
  int narrow;
  float single;
  unsigned long long wide;
  double real;
  unsigned wrapping;
};

__device__ Cells in_global[kThreads];

__device__ __noinline__ void update(Cells* cells, int step, double* results) {
  results[0] = atomicAdd(&cells->narrow, step);
  results[1] = atomicMax(&cells->narrow, 40);
  results[2] = atomicCAS(&cells->narrow, 40, -step);
  results[3] = atomicExch(&cells->narrow, 7);
  results[4] = atomicXor(&cells->narrow, step);
  results[5] = atomicAdd(&cells->single, 0.5f);
  results[6] = atomicMin(&cells->wide, 1ull << step % 40);
  results[7] = atomicAdd(&cells->real, 0.25);
  results[8] = atomicInc(&cells->wrapping, 9);
  results[9] = cells->narrow + cells->single + cells->wide + cells->real + cells->wrapping;
}

// With `spaces` at 1, all lanes have the same address and yet different variables.
__global__ void mix(int spaces, double* out) {
  __shared__ Cells in_shared[kThreads];
  Cells own;
  const int thread = threadIdx.x, space = thread % spaces;
  Cells* cells = space == 0 ? &own : space == 1 ? &in_shared[thread] : &in_global[thread];
  *cells = {thread, 1.0f * thread, 1ull << 20, 2.0 * thread, unsigned(thread)};
  update(cells, thread + 1, out + thread * kResults);
  out[thread * kResults] += 1000 * atomicSub(&cells->narrow, 3);
}

int main() {
  double* out;
  cudaMallocManaged(&out, sizeof(double) * kThreads * kResults);
  for (int spaces = 1; spaces <= 3; ++spaces) {
    mix<<<1, kThreads>>>(spaces, out);
    printf("%d spaces: %s;", spaces, cudaGetErrorName(cudaDeviceSynchronize()));
    for (int result = 0; result < kResults; ++result) {
      double sum = 0;
      for (int thread = 0; thread < kThreads; ++thread) sum += (thread + 1) * out[thread * kResults + result];
      printf(" %.2f", sum);
    }
    printf("\n");
  }
  cudaFree(out);
}
