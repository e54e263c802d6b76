// Compiles a formula into a kernel while the program runs, and launches it.
//   wavecc runtime_compilation.cu -lnvrtc -lcuda -o formula && ./formula 'sqrtf(x) + 1'
// flags: -lnvrtc -lcuda
#include <cuda.h>
#include <nvrtc.h>

#include <string>

void check(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  cuGetErrorString(result, &text);
  fprintf(stderr, "CUDA error: %s\n", text);
  exit(1);
}

std::string compile(const std::string& source) {
  nvrtcProgram program;
  size_t size = 0;
  nvrtcCreateProgram(&program, source.c_str(), "formula.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(program, 0, nullptr) != NVRTC_SUCCESS) {
    nvrtcGetProgramLogSize(program, &size);
    std::string log(size, '\0');
    nvrtcGetProgramLog(program, log.data());
    fputs(log.c_str(), stderr);
    exit(1);
  }
  nvrtcGetCUBINSize(program, &size);
  std::string code(size, '\0');
  nvrtcGetCUBIN(program, code.data());
  nvrtcDestroyProgram(&program);
  return code;
}

int main(int argc, char** argv) {
  const std::string formula = argc > 1 ? argv[1] : "x * x - 3 * x";
  const std::string code = compile(
      "extern \"C\" __global__ void tabulate(float* y) {\n"
      "  const float x = threadIdx.x;\n"
      "  y[threadIdx.x] = " +
      formula + ";\n}\n");

  const int count = 8;
  float y[count];
  CUcontext context;
  CUmodule module;
  CUfunction tabulate;
  CUdeviceptr device_y;
  void* arguments[] = {&device_y};
  check(cuInit(0));
  check(cuCtxCreate(&context, 0, 0));
  check(cuModuleLoadData(&module, code.data()));
  check(cuModuleGetFunction(&tabulate, module, "tabulate"));
  check(cuMemAlloc(&device_y, sizeof y));
  check(cuLaunchKernel(tabulate, 1, 1, 1, count, 1, 1, 0, nullptr, arguments, nullptr));
  check(cuMemcpyDtoH(y, device_y, sizeof y));
  check(cuMemFree(device_y));
  check(cuCtxDestroy(context));

  printf("%s =", formula.c_str());
  for (float value : y) printf(" %g", value);
  printf("\n");
}
