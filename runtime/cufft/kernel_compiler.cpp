#include "runtime/cufft/kernel_compiler.h"

#include <cstdio>

#include "cuda_runtime_api.h"
#include "driver/in_memory.h"
#include "wavecc/host_abi.h"

namespace wavecc::fft {
namespace {

// All that VkFFT uses of the device library, when its sines come from tables.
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
