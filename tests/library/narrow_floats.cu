// Every half and bfloat16 value: conversions that are exact or tied, and device arithmetic against the host's.
#include <cuda_bf16.h>

#include "self_check.h"

template <class T>
__host__ __device__ T of_bits(unsigned bits) {
  return __builtin_bit_cast(T, static_cast<unsigned short>(bits));
}
template <class T>
__host__ __device__ unsigned bits_of(T value) {
  return __hisnan(value) ? 0x7fff : __builtin_bit_cast(unsigned short, value);
}

template <class T>
__host__ __device__ unsigned long long exercise(unsigned bits) {
  const T value = of_bits<T>(bits), next = of_bits<T>(bits + 1), other = of_bits<T>(bits * 40503 >> 3);
  if (!__hisnan(value) && !__hisnan(next) && !__hisinf(next)) {
    const double middle = (static_cast<double>(value) + static_cast<double>(next)) / 2;
    EXPECT(bits_of(T(static_cast<float>(value))) == bits);
    EXPECT(bits_of(T(middle)) == bits + bits % 2);
    EXPECT(bits_of(T(middle * (1 + 0x1p-40))) == bits + 1 && bits_of(T(middle * (1 - 0x1p-40))) == bits);
  }
  const unsigned long long arithmetic = bits_of(value + other) | bits_of(value * other) << 16;
  return arithmetic << 32 | bits_of(__hfma(value, other, next)) << 16 | bits_of(value / other);
}

template <class T>
__global__ void exercise_all(unsigned long long* results) {
  const unsigned bits = blockIdx.x * blockDim.x + threadIdx.x;
  results[bits] = exercise<T>(bits);
}

template <class T>
static void compare() {
  unsigned long long* results;
  EXPECT(cudaMallocManaged(&results, 65536 * sizeof *results) == cudaSuccess);
  exercise_all<T><<<256, 256>>>(results);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (unsigned bits = 0; bits < 65536; ++bits) EXPECT(results[bits] == exercise<T>(bits));
}

__global__ void edges(int one) {
  EXPECT(__half2float(__int2half_rz(70000 * one)) == 65504 && __hisinf(__int2half_ru(65505 * one)) == 1);
  EXPECT(__bfloat162float(__ull2bfloat16_ru((1ull << 60) + one)) == 0x1.02p60f);
  EXPECT(__bfloat162float(__ll2bfloat16_rn(-(257ll << 52) - one)) == -0x1.02p60f);
  EXPECT(__half2short_rn(half(40000 * one)) == 32767 && __half2uint_rd(half(-one)) == 0);
  EXPECT(__half2int_rn(CUDART_NAN_FP16) == 0 && __bfloat162ll_rz(nv_bfloat16(-1e30f * one)) == -0x7fffffffffffffff - 1);
  __shared__ volatile half cell;
  cell = half(one);
  EXPECT(__half2float(cell) == 1);
  const half2 product = __hcmadd(half2(one, 2), half2(3, 4), half2(10, 20));
  EXPECT(product == half2(5, 30) && __hlt2_mask(product, half2(6, 6)) == 0xffff);
}

int main() {
  compare<half>();
  compare<nv_bfloat16>();
  edges<<<1, 1>>>(1);
  return verdict();
}
