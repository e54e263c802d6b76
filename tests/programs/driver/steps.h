// Prints each call with its result, and compiles the programs' kernels.
#pragma once

#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define STEP(...) printf("%s: %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))
#define MUST(...) ((__VA_ARGS__) == 0 ? void() : (printf("failed: %s\n", #__VA_ARGS__), exit(1)))

static CUcontext current() {
  CUcontext context = nullptr;
  cuCtxGetCurrent(&context);
  return context;
}

static CUcontext start_in_own_context() {
  CUcontext context;
  MUST(cuInit(0));
  MUST(cuCtxCreate(&context, nullptr, 0, 0));
  return context;
}

template <class T = int>
T read_at(CUdeviceptr address, size_t index = 0) {
  T value = T(-1);
  MUST(cuMemcpyDtoH(&value, address + index * sizeof value, sizeof value));
  return value;
}

inline std::vector<char> compile(const char* source, const char* option = "-DUNUSED") {
  int major, minor;
  MUST(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
  MUST(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
  const std::string architecture = "-arch=sm_" + std::to_string(10 * major + minor);
  const char* options[] = {architecture.c_str(), option};
  nvrtcProgram program;
  size_t size;
  MUST(nvrtcCreateProgram(&program, source, "kernels.cu", 0, nullptr, nullptr));
  MUST(nvrtcCompileProgram(program, 2, options));
  MUST(nvrtcGetCUBINSize(program, &size));
  std::vector<char> image(size);
  MUST(nvrtcGetCUBIN(program, image.data()));
  MUST(nvrtcDestroyProgram(&program));
  return image;
}
