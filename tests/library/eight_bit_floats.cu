// Conversions to and from E4M3 and E5M2, from every half and bfloat16 and from the floats and doubles beside them.
#include <cuda_fp8.h>

#include <cstdio>

constexpr int kConversions = 10;

// Each conversion's results are summed with odd weights, so that one wrong result changes the sum.
template <class Eight, class Four, __nv_fp8_interpretation_t kFormat>
__global__ void convert(unsigned* sums) {
  const unsigned short bits = blockIdx.x * blockDim.x + threadIdx.x;
  const __half half = __ushort_as_half(bits);
  const float beside = __uint_as_float((bits << 16) + bits % 3 - 1);
  const double nudged = (double)(float)half * (1 + 0x1p-40);
  Eight eight;
  eight.__x = bits;
  const unsigned results[kConversions] = {
      Eight(half).__x,
      Eight(__ushort_as_bfloat16(bits)).__x,
      Eight(beside).__x,
      Eight(nudged).__x,
      Eight((short)bits).__x,
      __nv_cvt_float_to_fp8(beside, __NV_NOSAT, kFormat),
      Four(make_float4(beside, 1, -beside, half)).__x,
      __half_as_ushort((__half)eight),
      (unsigned)(int)eight,
      (unsigned char)eight,
  };
  for (int index = 0; index < kConversions; ++index) atomicAdd(&sums[index], results[index] * (2 * bits * 40503u + 1));
}

int main() {
  unsigned* sums;
  if (cudaMallocManaged(&sums, 2 * kConversions * sizeof *sums) != cudaSuccess) return 1;
  cudaMemset(sums, 0, 2 * kConversions * sizeof *sums);
  convert<__nv_fp8_e4m3, __nv_fp8x4_e4m3, __NV_E4M3><<<256, 256>>>(sums);
  convert<__nv_fp8_e5m2, __nv_fp8x4_e5m2, __NV_E5M2><<<256, 256>>>(sums + kConversions);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int index = 0; index < kConversions; ++index) printf("%08x %08x\n", sums[index], sums[kConversions + index]);
  printf("on the host: %g %g\n", (float)__nv_fp8_e4m3(1000.0f), (float)__nv_fp8_e5m2(0.3));
}
