// For the programs that make PTX as they run, and hand it to the driver.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

inline void check(CUresult result, const char* what) {
  if (result == CUDA_SUCCESS) return;
  printf("%s: error %d\n", what, (int)result);
  exit(1);
}

inline void start_driver() {
  CUcontext context;
  check(cuInit(0), "init");
  check(cuDevicePrimaryCtxRetain(&context, 0), "context");
  check(cuCtxSetCurrent(context), "context");
}

const std::string kHeader = ".version 8.4\n.target sm_80\n.address_size 64\n";

inline CUmodule load(const std::string& text) {
  static char log[4096];
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)sizeof log};
  CUmodule module;
  check(cuModuleLoadDataEx(&module, text.c_str(), 2, options, values), log);
  return module;
}

// Runs one block of a kernel whose only argument is the address of `memory`.
template <class T>
void run(CUmodule module, const std::string& name, int threads, std::vector<T>& memory, int shared_bytes = 0) {
  CUfunction kernel;
  CUdeviceptr address;
  void* arguments[] = {&address};
  check(cuModuleGetFunction(&kernel, module, name.c_str()), name.c_str());
  check(cuMemAlloc(&address, memory.size() * sizeof(T)), "allocation");
  check(cuMemcpyHtoD(address, memory.data(), memory.size() * sizeof(T)), "copy");
  check(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, shared_bytes, nullptr, arguments, nullptr), name.c_str());
  check(cuMemcpyDtoH(memory.data(), address, memory.size() * sizeof(T)), name.c_str());
  check(cuMemFree(address), "free");
}

inline uint64_t scramble(uint64_t x) {
  for (int round = 0; round < 3; ++round) x = (x ^ x >> 29) * 0x9e3779b97f4a7c15 + 12345;
  return x ^ x >> 32;
}

template <class T>
unsigned digest(const T* values, size_t count) {
  uint64_t sum = 0;
  for (size_t index = 0; index < count; ++index) sum = scramble(sum + values[index]);
  return sum;
}

// Every way to choose one from each <a,b,c>. "@0" repeats the first choice, and so on.
inline std::vector<std::string> expand(const std::string& pattern, char number = '0') {
  const size_t open = pattern.find('<'), close = pattern.find('>');
  if (open == std::string::npos) return {pattern};
  std::vector<std::string> all;
  for (size_t start = open + 1, end; start <= close; start = end + 1) {
    end = pattern.find_first_of(",>", start);
    const std::string choice = pattern.substr(start, end - start);
    std::string text = pattern.substr(0, open) + choice + pattern.substr(close + 1);
    for (size_t at; (at = text.find(std::string{'@', number})) != std::string::npos;) text.replace(at, 2, choice);
    for (const std::string& each : expand(text, number + 1)) all.push_back(each);
  }
  return all;
}
