#include "runtime/cufft/kernel_compiler.h"

#include <cstdio>

#include "cuda_runtime_api.h"
#include "driver/in_memory.h"
#include "wavecc/host_abi.h"

namespace wavecc::fft {
namespace {

// All that VkFFT uses of the device library. The sines are Taylor's series, after taking whole half turns from the
// angle, so that a transform's accuracy does not rest on the GPU's approximate instructions.
constexpr char kDeclarations[] = R"(
struct uint3 { unsigned x, y, z; };
struct __attribute__((aligned(8))) float2 { float x, y; };
struct __attribute__((aligned(16))) double2 { double x, y; };
extern const uint3 threadIdx __attribute__((wavecc_op("thread_id")));
extern const uint3 block_in_part __attribute__((wavecc_op("block_id")));
#define blockIdx uint3{block_in_part.x, first_block.y + block_in_part.y, first_block.z + block_in_part.z}
extern const uint3 blockDim __attribute__((wavecc_op("block_size")));
__device__ void __syncthreads() __attribute__((wavecc_op("barrier")));
__device__ float fma(float, float, float) __attribute__((wavecc_op("fma")));
__device__ double fma(double, double, double) __attribute__((wavecc_op("fma")));
__device__ float rintf(float) __attribute__((wavecc_op("rint")));
__device__ inline void __sincosf(float angle, float* sine, float* cosine) {
  const float pi = 3.14159274f, pi_excess = 8.74227766e-8f;
  const float half_turns = rintf(angle * (1 / pi)), sign = (int)half_turns % 2 == 0 ? 1.0f : -1.0f;
  const float rest = fma(half_turns, pi_excess, fma(half_turns, -pi, angle)), square = rest * rest;
  const float inverse_factorials[] = {1, 1, 1 / 2.f, 1 / 6.f, 1 / 24.f, 1 / 120.f, 1 / 720.f, 1 / 5040.f, 1 / 40320.f,
                                      1 / 362880.f, 1 / 3628800.f, 1 / 39916800.f, 1 / 479001600.f, 1 / 6227020800.f};
  float odd = inverse_factorials[13], even = inverse_factorials[12];
#pragma unroll
  for (int degree = 10; degree >= 0; degree -= 2) {
    odd = fma(odd, -square, inverse_factorials[degree + 1]);
    even = fma(even, -square, inverse_factorials[degree]);
  }
  *sine = sign * rest * odd, *cosine = sign * even;
}
__device__ inline float __sinf(float angle) {
  float sine, cosine;
  return __sincosf(angle, &sine, &cosine), sine;
}
__device__ inline float __cosf(float angle) {
  float sine, cosine;
  return __sincosf(angle, &sine, &cosine), cosine;
}
)";

}  // namespace

std::string compile_kernel(std::string source) {
  source.insert(source.find('(', source.find("VkFFT_main")) + 1, "const uint3 first_block, ");
  int device = 0;
  if (cudaGetDevice(&device) != cudaSuccess) return "";
  const std::vector<std::string> arguments = {std::string("-arch=") + __wavecc_device_target(device),
                                              "--no-portable-ir"};
  const driver::InMemoryResult result = driver::compile_in_memory({"VkFFT.cu", kDeclarations + source}, arguments, "");
  if (result.status == driver::InMemoryResult::Status::compiled) return result.code;
  std::fprintf(stderr, "wavecc: a kernel of cuFFT's does not compile:\n%s", result.log.c_str());
  return "";
}

}  // namespace wavecc::fft
