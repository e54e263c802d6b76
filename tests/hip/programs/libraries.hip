// hiprtc, modules and hipBLAS.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <hipblas/hipblas.h>

#include "check.h"

const char* kSource = R"(
template <int kStep> __global__ void fill(float* out, float first) {
  const float2 pair = make_float2(first, kStep * threadIdx.x) + OFFSET;
  out[threadIdx.x] = pair.x + pair.y + __popcll(__ballot(1)) - 4;
})";

int main() {
  hiprtcProgram program;
  const char *options[] = {"-O3", "-DOFFSET=make_float2(1,-1)", "-munsafe-fp-atomics"}, *name;
  CALL(hiprtcCreateProgram(&program, kSource, "fill.hip", 0, nullptr, nullptr));
  CALL(hiprtcAddNameExpression(program, "fill<2>"));
  CALL(hiprtcCompileProgram(program, 3, options));
  CALL(hiprtcGetLoweredName(program, "fill<2>", &name));
  size_t size = 0;
  CALL(hiprtcGetCodeSize(program, &size));
  std::string code(size, '\0');
  CALL(hiprtcGetCode(program, code.data()));
  CHECK(hiprtcCompileProgram(program, -1, options) == HIPRTC_ERROR_INVALID_INPUT);

  hipModule_t module;
  hipFunction_t fill;
  CALL(hipModuleLoadData(&module, code.data()));
  CALL(hipModuleGetFunction(&fill, module, name));
  CHECK(hipModuleGetFunction(&fill, module, "absent") == hipErrorNotFound);
  CALL(hipModuleGetFunction(&fill, module, name));
  struct { float* out; float first; } arguments = {nullptr, 1};
  CALL(hipMalloc(&arguments.out, 8 * sizeof(float)));
  size = sizeof arguments;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  CALL(hipModuleLaunchKernel(fill, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra));

  hipblasHandle_t handle;
  const float one = 1, zero = 0;
  float* const matrix = arguments.out;
  float square[4];
  CALL(hipblasCreate(&handle));
  CALL(hipblasSgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_T, 2, 2, 2, &one, matrix, 2, matrix, 2, &zero, matrix + 4, 2));
  CALL(hipMemcpyDtoH(square, matrix + 4, sizeof square));
  CHECK(square[0] == 26 && square[1] == 38 && square[3] == 58);
  printf("%s\n", hipblasStatusToString(hipblasSgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, -1, 2, 2, &one, matrix, 2, matrix, 2, &zero, matrix, 2)));
  return FINISH();
}
