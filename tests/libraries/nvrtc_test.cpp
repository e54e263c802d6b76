// Compiling strings at run time, and launching the results.
#include <gmock/gmock.h>

#include <thread>

#include "cuda.h"
#include "cuda_runtime_api.h"
#include "nvrtc.h"

namespace wavecc {
namespace {

using ::testing::HasSubstr;

class Program {
 public:
  explicit Program(const std::string& source, const char* header = "") {
    const char* header_name = "given.h";
    EXPECT_EQ(nvrtcCreateProgram(&handle, source.c_str(), "text.cu", 1, &header, &header_name), NVRTC_SUCCESS);
  }
  ~Program() { nvrtcDestroyProgram(&handle); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  nvrtcResult compile(const std::vector<const char*>& options = {}) const {
    return nvrtcCompileProgram(handle, static_cast<int>(options.size()), options.data());
  }

  std::string log() const { return fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog); }

  // The int that the kernel stores through its one parameter.
  int run(const char* kernel) const {
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    CUdeviceptr out = 0;
    void* arguments[] = {&out};
    int result = -1;
    EXPECT_EQ(cudaFree(nullptr), cudaSuccess);
    EXPECT_EQ(cuModuleLoadData(&module, fetch(nvrtcGetPTXSize, nvrtcGetPTX).data()), CUDA_SUCCESS);
    EXPECT_EQ(cuModuleGetFunction(&function, module, kernel), CUDA_SUCCESS);
    EXPECT_EQ(cuMemAlloc(&out, sizeof result), CUDA_SUCCESS);
    EXPECT_EQ(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr), CUDA_SUCCESS);
    EXPECT_EQ(cuMemcpyDtoH(&result, out, sizeof result), CUDA_SUCCESS);
    EXPECT_EQ(cuMemFree(out), CUDA_SUCCESS);
    EXPECT_EQ(cuModuleUnload(module), CUDA_SUCCESS);
    return result;
  }

  size_t size_of(const char* variable) const {
    CUmodule module = nullptr;
    size_t size = 0;
    EXPECT_EQ(cudaFree(nullptr), cudaSuccess);
    EXPECT_EQ(cuModuleLoadData(&module, fetch(nvrtcGetPTXSize, nvrtcGetPTX).data()), CUDA_SUCCESS);
    EXPECT_EQ(cuModuleGetGlobal(nullptr, &size, module, variable), CUDA_SUCCESS);
    EXPECT_EQ(cuModuleUnload(module), CUDA_SUCCESS);
    return size;
  }

  nvrtcProgram handle = nullptr;

 private:
  std::string fetch(nvrtcResult (*get_size)(nvrtcProgram, size_t*), nvrtcResult (*get)(nvrtcProgram, char*)) const {
    size_t size = 0;
    EXPECT_EQ(get_size(handle, &size), NVRTC_SUCCESS);
    std::string bytes(size, '\0');
    EXPECT_EQ(get(handle, bytes.data()), NVRTC_SUCCESS);
    return bytes;
  }
};

TEST(Nvrtc, StaticVariablesGoByTheirPlainNames) {
  const Program program("static __constant__ int table[3]; __global__ void k(int* out) { *out = table[*out]; }");
  ASSERT_EQ(program.compile(), NVRTC_SUCCESS);
  EXPECT_EQ(program.size_of("table"), 12U);
}

TEST(Nvrtc, CompilesOnSeveralThreadsWithHeadersAndMacros) {
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int number = 0; number < 4; ++number) {
    threads.emplace_back([number] {
      const Program program(
          "#include \"given.h\"\nextern \"C\" __global__ void put(int* out) { *out = max(BASE, 1) + NUMBER; }",
          "#define BASE 40");
      const std::string macro = "-DNUMBER=" + std::to_string(number);
      ASSERT_EQ(program.compile({macro.c_str(), "--gpu-architecture=compute_80", "--minimal"}), NVRTC_SUCCESS)
          << program.log();
      EXPECT_EQ(program.run("put"), 40 + number);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Nvrtc, NameExpressionsInstantiateTemplates) {
  const Program program(
      "namespace n { __device__ int v = 5; template <class T, int K> __global__ void put(T* out) { *out = K * v; } }");
  const char* kernel = nullptr;
  const char* variable = nullptr;
  ASSERT_EQ(nvrtcAddNameExpression(program.handle, "n::put<int, 3>"), NVRTC_SUCCESS);
  ASSERT_EQ(nvrtcAddNameExpression(program.handle, "&n::v"), NVRTC_SUCCESS);
  ASSERT_EQ(program.compile(), NVRTC_SUCCESS) << program.log();
  ASSERT_EQ(nvrtcGetLoweredName(program.handle, "n::put<int, 3>", &kernel), NVRTC_SUCCESS);
  ASSERT_EQ(nvrtcGetLoweredName(program.handle, "&n::v", &variable), NVRTC_SUCCESS);
  EXPECT_STREQ(variable, "_ZN1n1vE");
  EXPECT_EQ(program.run(kernel), 15);
  EXPECT_EQ(nvrtcGetLoweredName(program.handle, "other", &kernel), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
}

TEST(Nvrtc, ErrorsComeBackInTheLog) {
  const Program program("__global__ void put(int* out) {\n  *out = missing;\n}");
  EXPECT_EQ(program.compile({"--no-such-option"}), NVRTC_ERROR_INVALID_OPTION);
  EXPECT_THAT(program.log(), HasSubstr("no-such-option"));
  EXPECT_EQ(program.compile(), NVRTC_ERROR_COMPILATION);
  EXPECT_THAT(program.log(), HasSubstr("text.cu:2:10: error"));
  size_t size = 0;
  EXPECT_EQ(nvrtcGetPTXSize(program.handle, &size), NVRTC_ERROR_INVALID_PROGRAM);
}

}  // namespace
}  // namespace wavecc
