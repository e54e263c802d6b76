// Bytes and halves of a word, signed and unsigned, as either operand of integer, half and float operations.
#include <cuda_fp16.h>

#include <cstdio>
using u32 = unsigned;
using u64 = unsigned long long;
constexpr int kThreads = 128, kOperations = 16;

template <typename Part, int index>
__device__ int part(u32 word) {
  return Part(word >> index * 8 * sizeof(Part));
}

__device__ half as_half(int bits) { return __ushort_as_half((unsigned short)bits); }
__device__ u32 bits_of(half number) { return __hisnan(number) ? 0 : __half_as_ushort(number); }

// Each operation has words of its own, so that every part has one user.
template <typename Left, int left, typename Right, int right>
__global__ void combine(const u32* in, u32* out, int uniform) {
  in += threadIdx.x * 2 * kOperations;
  out += threadIdx.x * kOperations;
  auto a = [&](int operation) { return part<Left, left>(in[2 * operation]); };
  auto b = [&](int operation) { return part<Right, right>(in[2 * operation + 1]); };
  out[0] = a(0) + b(0);
  out[1] = a(1) - b(1);
  out[2] = (u32)a(2) * (u32)b(2);
  out[3] = a(3) ^ b(3);
  out[4] = min(a(4), b(4));
  out[5] = max((u32)a(5), (u32)b(5));
  out[6] = (u32)a(6) << 5;
  out[7] = uniform - b(7);
  out[8] = a(8) + 100000;
  out[9] = __float_as_uint((float)a(9) / 4 - (float)(u32)b(9));
  out[10] = bits_of(__hadd(as_half(a(10)), as_half(b(10))));
  out[11] = bits_of(__hmul(__hneg(as_half(a(11))), __habs(as_half(b(11)))));
  out[12] = bits_of(__hfma(as_half(a(12)), as_half(b(12)), as_half(b(13))));
  out[13] = __hisnan(as_half(a(13))) ? 0 : __float_as_uint(__half2float(as_half(a(14))) > 1 ? 1.0f : 2.0f);
  out[14] = __brev(b(14));
  out[15] = a(15) | ~b(15);
}

template <typename Left, int left, typename Right, int right>
void run(const u32* in, u32* out) {
  combine<Left, left, Right, right><<<1, kThreads>>>(in, out, 12345);
  cudaDeviceSynchronize();
  for (int operation = 0; operation < kOperations; ++operation) {
    u64 hash = 0;
    for (int thread = 0; thread < kThreads; ++thread) hash = (hash ^ out[thread * kOperations + operation]) * 0x100000001b3;
    printf(" %06x", u32(hash >> 40));
  }
  printf("\n");
}

int main() {
  u32 *in, *out;
  cudaMallocManaged(&in, 2 * kThreads * kOperations * sizeof(u32));
  cudaMallocManaged(&out, kThreads * kOperations * sizeof(u32));
  for (u64 index = 0; index < 2 * kThreads * kOperations; ++index) in[index] = (index * index + 1) * 0x9e3779b97f4a7c15 >> 32;
  run<unsigned char, 0, signed char, 1>(in, out);
  run<signed char, 2, unsigned char, 3>(in, out);
  run<signed char, 3, signed char, 0>(in, out);
  run<unsigned char, 1, unsigned char, 2>(in, out);
  run<unsigned short, 1, short, 0>(in, out);
  run<short, 1, unsigned short, 1>(in, out);
  run<unsigned short, 0, short, 1>(in, out);
  run<short, 1, signed char, 1>(in, out);
  cudaFree(in);
  cudaFree(out);
}
