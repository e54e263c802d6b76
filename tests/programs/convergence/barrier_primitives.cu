// The C functions for barriers in shared memory and for numbered barriers.
#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>

#include <cstdio>
#include <initializer_list>

constexpr int kThreads = 96;
constexpr int kRounds = 4;

// Each round, every thread passes a word to its neighbour. The last warp drops out after the second.
__global__ void rotate(const int* in, int* out) {
  __shared__ __mbarrier_t barrier;
  __shared__ int words[kRounds][kThreads];
  const int thread = threadIdx.x;
  if (thread == 0) __mbarrier_init(&barrier, kThreads);
  __syncthreads();
  int sum = 0;
  for (int round = 0; round < kRounds; ++round) {
    __pipeline_memcpy_async(&words[round][thread], in + (thread + round) % kThreads, sizeof(int));
    __pipeline_arrive_on(&barrier);
    if (round == 1 && thread >= 64) {
      __mbarrier_arrive_and_drop(&barrier);
      break;
    }
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    if (round == 0) while (!__mbarrier_test_wait(&barrier, token)) continue;
    if (round == 1) while (!__mbarrier_test_wait_parity(&barrier, true)) continue;
    if (round == 2) while (!__mbarrier_try_wait(&barrier, token, 100)) continue;
    if (round == 3) while (!__mbarrier_try_wait_parity(&barrier, true, 100)) continue;
    sum = sum * 3 + words[round][(thread + 33) % (round < 2 ? kThreads : 64)];
  }
  __syncthreads();
  if (thread == 0) __mbarrier_inval(&barrier);
  out[thread] = sum;
}

__global__ void numbered(const int* in, int* out) {
  __shared__ int words[kThreads];
  const int thread = threadIdx.x;
  words[thread] = in[thread];
  int value = 0;
  if (thread < 64) {
    __barrier_sync_count(1, 64);
    value = words[63 - thread];
  }
  __barrier_sync(2);
  out[thread] = value * 100 + words[kThreads - 1 - thread];
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, sizeof(int) * kThreads);
  cudaMallocManaged(&out, sizeof(int) * kThreads);
  for (int index = 0; index < kThreads; ++index) in[index] = index * index % 17;
  for (auto kernel : {rotate, numbered}) {
    kernel<<<1, kThreads>>>(in, out);
    printf("%s:", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int index = 0; index < kThreads; index += 5) printf(" %d", out[index]);
    printf("\n");
  }
  printf("at most %u\n", __mbarrier_maximum_count());
  cudaFree(in);
  cudaFree(out);
}
