// NVRTC's output as a C string: loaded by itself, and as relocatable code linked with a module of PTX.
// flags: -lcuda -lnvrtc
#include <nvrtc.h>

#include "modules.h"

std::string compile(const char* source, std::vector<const char*> options) {
  nvrtcProgram program;
  size_t size;
  options.push_back("-arch=compute_80");
  if (nvrtcCreateProgram(&program, source, "part.cu", 0, nullptr, nullptr) ||
      nvrtcCompileProgram(program, options.size(), options.data()) || nvrtcGetPTXSize(program, &size))
    exit(1);
  std::vector<char> text(size);
  nvrtcGetPTX(program, text.data());
  nvrtcDestroyProgram(&program);
  printf("the text ends at its terminator: %d\n", strlen(text.data()) + 1 == size);
  return text.data();
}

int main() {
  start_driver();
  std::vector<float> values(2);
  run(load(compile("extern \"C\" __global__ void k(float* p) { p[threadIdx.x] = 1.5f + threadIdx.x; }", {})), "k", 2, values);
  printf("alone: %g %g\n", values[0], values[1]);

  const std::string parts[] = {
      compile("extern \"C\" __device__ float blend(float, int, const float*); __device__ int twice(int);"
              "extern \"C\" __global__ void k(float* p) { p[0] = blend(p[0], twice(3), p + 1); }", {"-rdc=true"}),
      compile("__device__ int twice(int x) { return 2 * x; }", {"-rdc=true"}),
      kHeader + R"(.visible .func (.param .b32 y) blend(.param .b32 x, .param .b32 n, .param .b64 p) {
                     .reg .f32 f<3>; .reg .s32 r; .reg .b64 l;
                     ld.param.f32 f0, [x]; ld.param.s32 r, [n]; ld.param.b64 l, [p];
                     cvt.rn.f32.s32 f1, r; ld.f32 f2, [l]; fma.rz.f32 f0, f0, f1, f2; st.param.f32 [y], f0;
                   })"};
  CUlinkState link;
  CUmodule module;
  void* image;
  size_t size;
  check(cuLinkCreate(0, nullptr, nullptr, &link), "link");
  for (const std::string& text : parts)
    check(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void*)text.c_str(), text.size() + 1, "part", 0, nullptr, nullptr), "add");
  check(cuLinkComplete(link, &image, &size), "complete");
  check(cuModuleLoadData(&module, image), "load");
  run(module, "k", 1, values);
  printf("linked: %g\n", values[0]);
}
