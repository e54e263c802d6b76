// Carry chains, pointers that move within local arrays, and integers rounded to 16-bit floats, on the device and the host.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

constexpr int kThreads = 1024, kResults = 10;
typedef unsigned long long Wide;

// Often all zeros or all ones, so that carries run far.
__host__ __device__ unsigned edgy(unsigned seed) {
  seed = (seed ^ seed >> 7) * 2654435761u;
  return seed % 5 == 0 ? 0 : seed % 5 == 1 ? ~0u : seed % 5 == 2 ? 1u << seed / 8 % 32 : seed;
}

struct Queue {
  unsigned seed, pool[40];
  int next;

  __host__ __device__ unsigned take() {
    if (next >= 40) {
#pragma unroll
      for (int i = 0; i < 40; ++i) pool[i] = seed = seed * 1664525u + 1013904223u;
      next = 0;
    }
    return pool[next++];
  }
};

__host__ __device__ void work(unsigned thread, int n, Wide* results) {
  unsigned a[6], b[6];
  for (int i = 0; i < 6; ++i) a[i] = edgy(thread * 12 + i), b[i] = edgy(thread * 12 + 6 + i);
  Wide carry = 0, sums = 0, differences = 0, mixed = 0;
  unsigned borrow = 0, bit = 0, count = 0;
  for (int i = 0; i < 6; ++i) {
    carry += (Wide)a[i] + b[i];
    sums = sums * 1000003 + (unsigned)carry;
    carry >>= 32;
    const Wide difference = (Wide)a[i] - b[i] - borrow;
    borrow = difference >> 32 & 1;
    differences = differences * 1000003 + difference;
    const unsigned sum = a[i] + b[5 - i] + bit;
    bit = sum < a[i];
    count = count * 3 - b[i] - (a[i] < b[i]);
    mixed = (mixed ^ sum) + (Wide)(a[i] == 0) + ((Wide)bit - a[i] - borrow);
  }
  results[0] = sums + carry, results[1] = differences + borrow, results[2] = mixed, results[3] = count;

  unsigned* walker = thread % 2 ? a : a + 2;
  for (int left = n; left > 0; --left) *walker++ += left;
  unsigned* least = &a[0];
  for (unsigned* each = a + 1; each != a + n + 2; ++each) least = *each < *least ? each : least;
  *least ^= 0x55;
  results[4] = a[0] + 3ull * a[1] + 5ull * a[2] + 7ull * a[3] + 11ull * a[4] + 13ull * a[5] + (least - a);

  unsigned table[27];
  for (int i = 0; i < 27; ++i) table[i] = a[i % 6] + i;
  results[5] = table[thread % 27] ^ (Wide)table[b[0] % 9 * 3 + 1] << 32;

  Queue queue;
  queue.seed = thread, queue.next = 40;
  results[6] = 0;
  for (unsigned left = 20 * n + thread % 30; left > 0; --left) results[6] = results[6] * 3 + queue.take();
  results[6] += queue.seed + queue.next;

  // Ties, and numbers just beside them, at every size. A double holds each exactly, so it rounds only once.
  const unsigned number = ((0x101u + 2 * (thread % 4)) << thread / 4 % 24) + thread / 96 % 3 - 1;
  const int signed_number = thread / 288 % 2 ? 0u - number : number;
  results[7] = __bfloat16_as_ushort(__uint2bfloat16_rn(number)) ^ __bfloat16_as_ushort(__double2bfloat16(number));
  results[8] = __bfloat16_as_ushort(__int2bfloat16_rn(signed_number)) ^ __bfloat16_as_ushort(__double2bfloat16(signed_number));
  results[9] = __half_as_ushort(__int2half_rz(signed_number)) | (Wide)__bfloat16_as_ushort(__int2bfloat16_rn(signed_number)) << 16;
}

__global__ void run(int n, Wide* results) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  work(thread, n, results + thread * kResults);
}

int main() {
  Wide* results;
  cudaMallocManaged(&results, kThreads * kResults * sizeof(Wide));
  run<<<kThreads / 128, 128>>>(4, results);
  cudaDeviceSynchronize();
  for (int which = 0; which < kResults; ++which) {
    int differences = 0;
    Wide hash = 0;
    for (int thread = 0; thread < kThreads; ++thread) {
      Wide expected[kResults];
      work(thread, 4, expected);
      differences += results[thread * kResults + which] != expected[which];
      hash = hash * 1000003 + results[thread * kResults + which];
    }
    printf("result %d: %d differ, hash %016llx\n", which, differences, hash);
  }
}
